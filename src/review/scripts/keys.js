// The keys for marking, and the list of them.

const KEY_LIST = [
  ['u', 'next unmarked student'],
  ['n p', 'next, previous student'],
  ['1 … 0', 'apply an item, or take it off'],
  ['f', 'full marks'],
  ['g', 'give points'],
  ['m', 'comment on the whole'],
  ['x', 'unmark'],
  ['t', 'next check'],
  ['e', 'edit the items'],
  ['j k', 'line down, up; with Shift, a range'],
  ['] [', 'ten lines down, up'],
  ['c', 'comment on the lines'],
  ['o', 'overrides'],
  ['h', 'hide names'],
  ['Esc', 'leave a field, then the student'],
];

const drawKeys = () => el('div.screen', { id: 'keys', hidden: true }, KEY_LIST.map(([keys, what]) => el('span', el('kbd', keys), ` ${what}`)));

function toggleKeys() {
  $('#keys').hidden = !$('#keys').hidden;
}

function enter(field) {
  const folded = field?.closest('details');
  if (folded) folded.open = true;
  field?.focus();
  if (field?.matches('input')) field.select();
}

function setUpKeys() {
  const inBox = (selector) => currentBox()?.querySelector(selector);
  const down = ({ shiftKey }) => moveCursor(1, shiftKey);
  const up = ({ shiftKey }) => moveCursor(-1, shiftKey);
  Object.assign(CLASS_KEYS, { u: goToUnmarked, h: toggleNames });
  Object.assign(PANEL_KEYS, {
    u: goToUnmarked,
    h: toggleNames,
    '?': toggleKeys,
    f: () => inBox('.full')?.click(),
    x: () => inBox('.unmark')?.click(),
    g: () => enter(inBox('.points')),
    m: () => enter(inBox('textarea')),
    e: () => enter(inBox('.editor .new')),
    t: nextBox,
    o: () => enter($('#decisions select')),
    c: commentHere,
    j: down,
    J: down,
    k: up,
    K: up,
    ']': () => moveCursor(10, false),
    '[': () => moveCursor(-10, false),
  });
  for (let k = 0; k < 10; k += 1) PANEL_KEYS[(k + 1) % 10] = () => currentBox() && all('.item input', currentBox())[k]?.click();
  $('#student').onkeydown = (event) => {
    if (event.key !== 'Escape' || !isTextField(event.target)) return;
    event.preventDefault();
    leaveField();
  };
}
