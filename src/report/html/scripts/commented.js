// A student's sources, with the comments on them.

const drawSource = (source, open) => el('details.source', { open }, el('summary', source.path), el('div.code', drawLines(source)));

const linesInWords = ([first, last]) => (first === last ? `line ${first}` : `lines ${first} to ${last}`);

// `where` is for a comment that cannot stand below its lines.
function drawComment({ file, lines, text }, isInPlace) {
  const where = isInPlace ? linesInWords(lines) : `${file}, ${linesInWords(lines)} of an earlier version`;
  return el('div.comment', el('h4', where), el('p', prose(text)));
}

// Puts a drawn comment below the last of its lines, after any that are there already.
function placeComment(source, drawn, [first, last]) {
  const lines = all('.line', source).slice(first - 1, last);
  lines.forEach((line) => line.classList.add('commented'));
  let before = lines.at(-1);
  while (before.nextSibling?.matches('.comment')) before = before.nextSibling;
  before.after(drawn);
  source.open = true;
}

function drawSources({ sources, comments }) {
  const drawn = sources.map((source, k) => drawSource(source, k === 0));
  const apart = [];
  for (const comment of comments) {
    const source = drawn[sources.findIndex(({ path }) => path === comment.file)];
    // A source may be cut short in this page.
    if (!comment.isStale && all('.line', source).length >= comment.lines[0]) placeComment(source, drawComment(comment, true), comment.lines);
    else apart.push(drawComment(comment, !comment.isStale));
  }
  return [apart, drawn];
}
