// Edits a check's items. They are in judge.toml, so a change holds for everyone who has the item.

// The check whose items are being edited, which stays unfolded when the panel is drawn again.
let editedCheck = null;

async function changeItem(sheet, check, old, item) {
  const change = { problem: sheet.problem, check: check.name, old, new: item };
  await attempt('item', () => ask('item', change));
  noteChange();
  editedCheck = check.name;
  await reloadPanel();
  editedCheck = null;
}

// With no `item`, it is the form for a new one.
function drawItemForm(sheet, check, item) {
  const label = el('input', { value: item?.label ?? '', placeholder: 'A new item', ariaLabel: 'Label', required: true });
  const points = el('input.points', { value: item?.points ?? '', placeholder: '-1', ariaLabel: 'Points', required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    if (Number.isNaN(numberIn(points))) complain('item', `\`${points.value}\` is not a number.`);
    else changeItem(sheet, check, item, { label: label.value.trim(), points: numberIn(points) });
  };
  const remove = item && button('Remove', () => changeItem(sheet, check, item, null));
  return el('form.controls', { onsubmit }, label, points, el('button.button', item ? 'Change' : 'Add'), remove);
}

function drawItemEditor(sheet, check) {
  return el(
    'details.editor.screen',
    { open: editedCheck === check.name },
    el('summary', 'Edit the items ', el('kbd', 'e')),
    el('p.soft', 'A change holds for everyone who has the item.'),
    [...check.items, null].map((item) => drawItemForm(sheet, check, item)),
  );
}
