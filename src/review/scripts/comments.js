// Comments on lines of the source, and the cursor that chooses those lines.

// `anchor` and `head` are lines of one file.
const cursor = { anchor: null, head: null };

// By a drawn source: a function that starts a comment on some of its lines, or goes to the one there.
const commentStarters = new WeakMap();

const numberOf = (line) => Number(line.firstChild.dataset.number);
const cursorLines = () => [numberOf(cursor.anchor), numberOf(cursor.head)].sort((a, b) => a - b);

function setCursor(head, extend) {
  const isInSameFile = cursor.anchor?.parentNode === head.parentNode;
  Object.assign(cursor, { head, anchor: extend && isInSameFile ? cursor.anchor : head });
  const [first, last] = cursorLines();
  all('.line.chosen').forEach((line) => line.classList.remove('chosen'));
  all('.line', head.parentNode).slice(first - 1, last).forEach((line) => line.classList.add('chosen'));
}

function moveCursor(step, extend) {
  const lines = all('.own[open] .line');
  const here = lines.indexOf(cursor.head);
  const line = lines[here < 0 ? 0 : Math.max(0, Math.min(lines.length - 1, here + step))];
  if (!line || (extend && here >= 0 && line.parentNode !== cursor.head.parentNode)) return;
  setCursor(line, extend);
  line.scrollIntoView({ block: 'nearest' });
}

// On the text that is selected, or else on the lines of the cursor.
function commentHere() {
  const selection = getSelection();
  const lineOf = (node) => (node?.closest ? node : node?.parentElement)?.closest('.own .line');
  const [from, to] = [lineOf(selection.anchorNode), lineOf(selection.focusNode)];
  if (!selection.isCollapsed && from && to) {
    setCursor(from, false);
    setCursor(to, true);
  }
  if (!cursor.head?.isConnected) moveCursor(0, false);
  if (cursor.head?.isConnected) commentStarters.get(cursor.head.closest('.own'))(cursorLines());
}

// It is saved as it is typed, and one that is left empty is removed.
function drawOwnComment(sheet, comment, isInPlace, redraw) {
  const drawn = drawComment(comment, isInPlace);
  const setText = (text) => {
    const others = sheet.marking.comments.filter((other) => other !== comment);
    comment.text = text;
    if (text.trim() === '') sheet.marking.comments = others;
    else if (others.length === sheet.marking.comments.length) sheet.marking.comments.push(comment);
    save(sheet);
  };
  const field = drawCommentField(sheet, comment.text, 'A comment on these lines', setText);
  field.addEventListener('focusout', () => comment.text.trim() === '' && document.hasFocus() && redraw());
  const remove = () => {
    setText('');
    redraw();
  };
  const keep = () => {
    comment.source = sheet.source;
    save(sheet);
    redraw();
  };
  const canBeKept = !isInPlace && sheet.lineCounts.get(comment.file) >= comment.lines[0];
  const actions = el('span.controls.screen', canBeKept && el('button.link', 'It still holds', { onclick: keep }), el('button.link', 'Delete', { onclick: remove }));
  fill(drawn, el('div.spread', drawn.firstChild, actions), field);
  drawn.classList.add('editable');
  drawn.dataset.lines = `${comment.lines}`;
  return drawn;
}

function drawOwnSources(sheet, sources) {
  const drawn = new Map(sources.map((source) => [source.path, drawSource(source, true)]));
  const apart = el('div.notes');
  sheet.lineCounts = new Map([...drawn].map(([path, source]) => [path, all('.line', source).length]));
  const isInPlace = ({ file, lines, source = sheet.source }) => ofSources(source) === ofSources(sheet.source) && sheet.lineCounts.get(file) >= lines[0];
  let isRedrawing = false;

  function place(comment, node) {
    if (isInPlace(comment)) placeComment(drawn.get(comment.file), node, comment.lines);
    else apart.append(node);
    return node;
  }

  const placeOwn = (comment) => place(comment, drawOwnComment(sheet, comment, isInPlace(comment), redraw));

  function redraw() {
    // Removing a field takes the focus out of it, which would call this again.
    if (isRedrawing) return;
    isRedrawing = true;
    for (const root of [apart, ...drawn.values()]) {
      all('.comment', root).forEach((node) => node.remove());
      all('.commented', root).forEach((line) => line.classList.remove('commented'));
    }
    sheet.partnerComments?.forEach((comment) => place(comment, drawComment(comment, isInPlace(comment))));
    sheet.marking.comments.forEach(placeOwn);
    isRedrawing = false;
  }

  for (const [file, source] of drawn) {
    source.classList.add('own');
    commentStarters.set(source, (lines) => {
      const there = all('.editable', source).find((node) => node.dataset.lines === `${lines}`);
      (there ?? placeOwn({ file, lines, text: '', source: sheet.source })).querySelector('textarea').focus();
    });
    setUpGutter(source);
  }
  redraw();
  return [apart, [...drawn.values()]];
}

// A click on a line's number starts a comment, and a drag over several numbers one on them all.
function setUpGutter(source) {
  source.onmousedown = (event) => {
    const line = event.target.closest('.line');
    if (!line || event.button !== 0) return;
    setCursor(line, event.shiftKey);
    if (!event.target.matches('.number')) return;
    event.preventDefault();
    getSelection().removeAllRanges();
    source.onmouseover = ({ target }) => target.closest('.line') && setCursor(target.closest('.line'), true);
    const finish = () => {
      source.onmouseover = null;
      commentHere();
    };
    document.addEventListener('mouseup', finish, { once: true });
  };
}
