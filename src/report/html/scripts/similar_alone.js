// Starts the page that `judge similar` writes.

const similar = JSON.parse($('#found').textContent);

function show() {
  showPair(similar);
}

window.onpopstate = show;
drawSimilar(similar);
show();
