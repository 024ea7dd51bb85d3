// Edits a check's items. They are in judge.toml, so a change holds for everyone who has the item.

// The check whose items are being edited, which stays unfolded when the panel is drawn again.
let editedCheck = null;

// Each change is a pair of the old item and the new, either of which may be null.
async function changeItems(sheet, check, changes) {
  await attempt('item', async () => {
    for (const [old, item] of changes) await ask('item', { problem: sheet.problem, check: check.name, old, new: item });
  });
  noteChange();
  editedCheck = check.name;
  await reloadPanel();
  editedCheck = null;
}

// With no `item`, it is the row for a new one.
function drawItemRow(sheet, check, item) {
  const label = el('input', { value: item?.label ?? '', placeholder: 'A new item', ariaLabel: 'Label' });
  const points = el('input.points', { value: item?.points ?? '', placeholder: '-1', ariaLabel: 'Points' });
  const remove = item && button('Remove', () => changeItems(sheet, check, [[item, null]]));
  return { item, label, points, node: el('div.controls', label, points, remove) };
}

function drawItemForm(sheet, check) {
  const rows = [...check.items, null].map((item) => drawItemRow(sheet, check, item));
  const onsubmit = (event) => {
    event.preventDefault();
    const edited = rows.filter(({ item, label, points }) => label.value !== (item?.label ?? '') || points.value !== `${item?.points ?? ''}`);
    const odd = edited.find(({ points }) => Number.isNaN(numberIn(points)));
    if (odd) complain('item', `The points of \`${odd.label.value}\` are not a number.`);
    else changeItems(sheet, check, edited.map(({ item, label, points }) => [item, { label: label.value.trim(), points: numberIn(points) }]));
  };
  rows.at(-1).label.classList.add('new');
  rows.at(-1).node.append(el('button.button.submit', 'Save all'));
  return el('form', { onsubmit }, rows.map(({ node }) => node));
}

function drawItemEditor(sheet, check) {
  return el(
    'details.editor.screen',
    { open: editedCheck === check.name },
    el('summary', 'Edit the items ', el('kbd', 'e')),
    el('p.soft', 'A change holds for everyone who has the item.'),
    drawItemForm(sheet, check),
  );
}
