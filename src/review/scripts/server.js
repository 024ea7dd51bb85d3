// Talks to `judge review`, one request at a time, and tells the marker of whatever fails.

let lastRequest = Promise.resolve();

// Runs `work` after all that was asked for before it, so that nothing is read before it is saved.
function inTurn(work) {
  const result = lastRequest.then(work);
  lastRequest = result.catch(() => {});
  return result;
}

async function ask(path, body) {
  const post = body && { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const reply = await fetch(path, post).catch(() => {
    throw new Error('`judge review` does not answer. Has it been stopped?');
  });
  if (reply.ok) return reply.json();
  throw Object.assign(new Error(await reply.text()), { isConflict: reply.status === 409 });
}

// Also brings the student's row in the table up to date.
async function askForStudent(student) {
  const detail = await ask(`student?${new URLSearchParams({ id: student.id })}`);
  Object.assign(student, detail.row);
  return detail;
}

const button = (text, onclick, more) => el('button.button', text, { type: 'button', onclick }, more);

// They stand wherever the marker is looking: in the panel if it is open.
const complaints = el('div', { id: 'complaints', role: 'alert' });
const placeComplaints = () => (panel.student ? $('#bar') : $('#marking')).append(complaints);

function withdraw(topic) {
  [...complaints.children].find((node) => node.dataset.topic === topic)?.remove();
}

// A complaint replaces the last one on its topic.
function complain(topic, message, choices = [button('Dismiss', () => withdraw(topic))]) {
  withdraw(topic);
  complaints.append(el('div.notice.fail.controls', { data: { topic } }, el('span', prose(message)), choices));
  placeComplaints();
}

// Gives what `work` gives or, after a complaint, nothing.
async function attempt(topic, work) {
  try {
    const result = await inTurn(work);
    withdraw(topic);
    return result;
  } catch (error) {
    complain(topic, error.message);
    return undefined;
  }
}
