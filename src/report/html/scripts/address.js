// All that the page shows follows from its address, so Reload, Back and a copied link work.
// Its keys are filter, search, sort and page for the table; and student, problem and at for the panel.

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// An empty value takes its key out.
function addressWith(changes) {
  const kept = Object.entries({ ...address(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(kept)}`;
}

function go(changes) {
  const next = addressWith(changes);
  if (next !== addressWith({})) history.pushState(null, '', next);
  return show();
}

// Like `go`, for a step too small to go back to.
function goInPlace(changes) {
  history.replaceState(null, '', addressWith(changes));
  return show();
}

// `place` may name a problem, and a case or a part of it.
const placeOfStudent = (student, place) => ({ student: host.keyOf(student), problem: '', at: '', ...place });
const openStudent = (student, place) => go(placeOfStudent(student, place));
const closeStudent = () => go({ student: '', problem: '', at: '' });
