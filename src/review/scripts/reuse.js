// A field for a comment, which offers those that were written before.

const MOST_OFFERED = 5;

// `onchange` gets the text at each change. Enter leaves the field, and Shift+Enter starts a line.
function drawCommentField(sheet, text, placeholder, onchange) {
  const field = el('textarea', { value: text, rows: 1, placeholder, ariaLabel: placeholder });
  const list = el('div.earlier', { role: 'listbox' });
  let offered = [];
  let chosen = -1;

  function offer() {
    const ofThisSheet = sheet.marking.comments.map((comment) => comment.text.trim());
    const fits = (earlier) => earlier !== '' && earlier !== field.value.trim() && hasEveryWord(fold(earlier), field.value);
    offered = [...new Set([...sheet.earlier, ...ofThisSheet])].filter(fits).slice(0, MOST_OFFERED);
    const option = (earlier, k) => el('div', earlier, { role: 'option', ariaSelected: k === chosen, onmousedown: () => take(earlier) });
    fill(list, offered.length > 0 && el('h4', 'Earlier comments: ↓ and Enter'), offered.map(option));
  }

  function take(earlier) {
    field.value = earlier;
    onchange(earlier);
    leaveField();
  }

  field.onfocus = offer;
  field.onblur = () => {
    chosen = -1;
    fill(list);
  };
  field.oninput = () => {
    chosen = -1;
    onchange(field.value);
    offer();
  };
  field.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && offered.length > 0 && (chosen >= 0 || step > 0)) {
      chosen = Math.min(offered.length - 1, chosen + step);
      offer();
    } else if (event.key === 'Enter' && !event.shiftKey && !event.isComposing) {
      if (chosen >= 0) take(offered[chosen]);
      else leaveField();
    } else {
      return;
    }
    event.preventDefault();
  };
  return el('div.field', field, list);
}

// Gives the keys back to the panel.
const leaveField = () => $('#student').focus({ preventScroll: true });

// A number as people type it, or NaN.
const numberIn = (field) => (/^[-+−]?(\d+[.,]?\d*|[.,]\d+)$/.test(field.value.trim()) ? Number(field.value.replace(',', '.').replace('−', '-')) : NaN);
