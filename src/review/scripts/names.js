// Hides whose work it is, from a marker who would rather not know. It keeps no secret from them.

const VEIL = '•••';
// What follows a label such as "Author:" in a comment at the top of a source.
const NAME_IN_HEADER = /(\b(?:names?|authors?|students?|partners?|by|e?id|e-?mail|login)\b[^:\n]{0,20}:\s*)\S.*/i;
const HEADER_LINES = 40;

const names = { areHidden: localStorage.getItem('names') === 'hidden', byNumber: [] };

// In an order that is the same for every marker, and is not that of the alphabet.
function numberStudents() {
  names.byNumber = page.students.toSorted((a, b) => hash(a.uploader) - hash(b.uploader) || hash(a.id) - hash(b.id));
  names.byNumber.forEach((student, k) => Object.assign(student, { number: k + 1 }));
}

function patternFor(knownNames) {
  // A short number is more likely a score than an id.
  const words = knownNames.flatMap((name) => name.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !/^(.|\d{1,3})$/u.test(word));
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${[...new Set(words), VEIL].join('|')})(?![\\p{L}\\p{N}])`, 'giu');
}

function replaceIn(nodes, pattern, replacement) {
  for (const node of nodes) {
    const texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(pattern, replacement);
  }
}

// Code itself is left alone, since a student called Max may well use `max`.
function veilPanel() {
  if (!names.areHidden || !panel.detail) return;
  const words = '.notes, .results :is(.notice, pre, p, td.soft), .problem h2 .soft, .source summary, .remark, .text, .comment h4, #decisions :is(li, option)';
  replaceIn(all(words, $('#student')), patternFor(panel.detail.names), VEIL);
  const headers = all('.code').flatMap((code) => all('.line', code).slice(0, HEADER_LINES));
  replaceIn(headers.flatMap((line) => all('.remark, .text', line)), NAME_IN_HEADER, `$1${VEIL}`);
}

function veilClass() {
  if (!names.areHidden || panel.student) return;
  const everyone = patternFor(page.students.flatMap(({ id, name }) => [id, name ?? '']));
  replaceIn(all('#attention p, #causes p, #upload pre, #grid .why, #filter option[value^="list-"]'), everyone, VEIL);
}

function toggleNames() {
  names.areHidden = !names.areHidden;
  localStorage.setItem('names', names.areHidden ? 'hidden' : 'shown');
  if (panel.student) history.replaceState(null, '', addressWith({ student: host.keyOf(panel.student) }));
  return whileLoading(() => drawClass().then(reloadPanel));
}

function setUpNames() {
  const { label, secondLabel, find } = host;
  host.label = (student) => (names.areHidden ? `Student ${student.number}` : label(student));
  host.secondLabel = (student) => (names.areHidden ? '' : secondLabel(student));
  host.similar = () => (names.areHidden ? [] : page.data.similar);
  host.keyOf = (student) => (names.areHidden ? `no.${student.number}` : student.id);
  const byNumber = (key) => names.byNumber[key?.match(/^no\.(\d+)$/)?.[1] - 1] ?? null;
  host.find = (key) => (names.areHidden ? (byNumber(key) ?? find(key)) : (find(key) ?? byNumber(key)));
}
