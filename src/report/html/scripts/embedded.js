// Starts the saved report, whose data is in the page itself.

host.loadStudent = ({ index }) => JSON.parse(all('script.student')[index].textContent);
setClass(JSON.parse($('#class').textContent));
startPage();
