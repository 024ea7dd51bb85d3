// All that the page shows follows from its address, so Reload, Back and a copied link work.
// Its keys are filter, search, sort and page for the table; student, problem and at for the panel; and pair.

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
