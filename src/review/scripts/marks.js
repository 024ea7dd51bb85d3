// The box in which one check is marked: its items, its points and its comment.

const isGiven = (mark) => mark?.points !== undefined || mark?.items?.length > 0;
const labelsOf = (item) => [item.label, ...(item.was ?? [])];
const hasItem = (mark, item) => labelsOf(item).some((label) => mark.items.includes(label));
// A fingerprint is that of the sources, then perhaps `+` and that of every file.
const ofSources = (fingerprint) => fingerprint.split('+')[0];
const isSameWork = (one, other) => one.startsWith(other) || other.startsWith(one);
const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

// The sheet's own mark or, until it has one, what counts instead: a CSV file's or a partner's.
function markOf(sheet, check) {
  const own = sheet.marking.marks[check.name];
  if (isGiven(own)) return { items: [], comment: '', points: 'full', ...own };
  return { items: [], points: check.otherwise?.points, comment: own?.comment || (check.otherwise?.comment ?? '') };
}

const startOf = (mark, check) => (mark.points === 'full' ? check.worth : mark.points);

function totalOf(mark, check) {
  const sum = check.items.filter((item) => hasItem(mark, item)).reduce((total, { points }) => total + points, startOf(mark, check));
  return Number(Math.min(check.worth, Math.max(0, sum)).toFixed(2));
}

// Full marks: every item that adds points where they are counted from none, and otherwise no item.
function fullMark(check) {
  const gains = check.items.filter(({ points }) => points > 0);
  const everyItem = { points: 0, items: gains.map(({ label }) => label) };
  const addsUp = check.usualStart === 0 && Math.abs(gains.reduce((sum, { points }) => sum + points, 0) - check.worth) < 1e-9;
  return addsUp ? everyItem : { points: 'full', items: [] };
}

function drawMarkBox(sheet, check) {
  const box = el('div.mark', { data: { check: check.name } });
  const total = el('span.score');
  const remark = el('p.soft');
  const points = el('input.points', { inputMode: 'decimal', ariaLabel: 'Points' });
  const ticks = check.items.map((item) => el('input', { type: 'checkbox', onchange: () => toggle(item) }));
  const stale = el('p.notice.part.controls', 'The source has changed since this mark was given.', button('It still holds', () => give({})));

  function update() {
    const mark = markOf(sheet, check);
    total.textContent = isGiven(mark) ? `${totalOf(mark, check)} / ${check.worth}` : `not marked · ${check.worth}`;
    points.value = startOf(mark, check) ?? '';
    ticks.forEach((tick, k) => Object.assign(tick, { checked: hasItem(mark, check.items[k]) }));
    stale.hidden = !isGiven(mark) || !check.markedWork || isSameWork(check.markedWork, sheet.source);
    box.classList.toggle('unmarked', !isGiven(mark));
    const isUnexplained = totalOf(mark, check) < check.worth && mark.items.length === 0 && mark.comment.trim() === '';
    remark.textContent = isUnexplained ? 'The student will see no reason for the lost points here.' : '';
    if (check.otherwise && !isGiven(sheet.marking.marks[check.name])) remark.textContent = 'This mark is from the CSV file, or from a partner.';
  }

  function store(mark) {
    sheet.marking.marks[check.name] = mark;
    update();
    save(sheet);
  }

  function give(changes) {
    check.markedWork = sheet.source;
    store({ ...markOf(sheet, check), ...changes, source: sheet.source });
  }

  const unmark = () => store({ comment: sheet.marking.marks[check.name]?.comment });

  function toggle(item) {
    const mark = markOf(sheet, check);
    const others = mark.items.filter((label) => !labelsOf(item).includes(label));
    // Taking off the only item undoes a slip of the finger, and gives no full marks.
    if (hasItem(mark, item) && others.length === 0 && mark.points === check.usualStart) unmark();
    else give({ points: mark.points ?? check.usualStart, items: hasItem(mark, item) ? others : [...others, item.label] });
  }

  points.onchange = () => {
    const number = numberIn(points);
    withdraw('points');
    if (number >= 0 && number <= check.worth) return give({ points: number });
    if (points.value.trim() !== '') complain('points', `Not saved for ${host.label(sheet.viewer)}: \`${points.value}\` is not a number from 0 to ${check.worth}.`);
    drawProgress();
    return update();
  };
  points.oninput = () => {
    $('#saved').textContent = 'Enter saves the points';
  };
  points.onkeydown = (event) => {
    if (event.key === 'Enter') leaveField();
  };
  box.onfocusin = () => setCurrentBox(box);

  const item = ({ label, points: worth }, k) => el('label.item', ticks[k], el('span', label), el('span.score', signed(worth)), el('kbd', k < 10 && `${(k + 1) % 10}`));
  const setComment = (comment) => {
    const own = sheet.marking.marks[check.name];
    if (check.otherwise && !isGiven(own)) give({ comment });
    else store({ ...own, comment });
  };
  fill(
    box,
    el('div.spread', el('h3', check.name), total),
    stale,
    check.items.map(item),
    el(
      'div.controls',
      el('label', check.items.length > 0 ? 'Points before items ' : 'Points ', points, ' ', el('kbd', 'g')),
      el('button.button.full', { onclick: () => give(fullMark(check)) }, 'Full marks ', el('kbd', 'f')),
      el('button.button.unmark', { onclick: unmark }, 'Unmark ', el('kbd', 'x')),
    ),
    drawCommentField(sheet, markOf(sheet, check).comment, 'A comment on the whole (m)', setComment),
    remark,
    drawItemEditor(sheet, check),
  );
  update();
  return box;
}

// The keys for marking act on one box at a time.
const currentBox = () => $('.mark.current');

function setCurrentBox(box) {
  all('.mark').forEach((one) => one.classList.toggle('current', one === box));
}

function nextBox() {
  const boxes = all('.mark');
  setCurrentBox(boxes[(boxes.indexOf(currentBox()) + 1) % boxes.length]);
  currentBox()?.scrollIntoView({ block: 'nearest' });
}
