// A source file, line by line.

// `pieces` are pairs of a shade and some text. They are there only where the source is highlighted.
function drawLines({ text, pieces }) {
  const lines = [[]];
  for (const [shade, piece] of pieces ?? [['plain', text]]) {
    piece.split('\n').forEach((part, k) => {
      if (k > 0) lines.push([]);
      if (part !== '') lines.at(-1).push(shade === 'plain' ? part : el(`span.${shade}`, part));
    });
  }
  if (lines.length > 1 && lines.at(-1).length === 0) lines.pop();
  return lines.map((parts, k) => el('div.line', el('span.number', { data: { number: k + 1 } }), el('span.content', parts)));
}
