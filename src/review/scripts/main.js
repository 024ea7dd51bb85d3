// Starts the marking page, and looks for news for as long as it is open.

import { startClassPage } from 'report/class_page.js';
import { el, one, prose } from 'report/dom.js';
import { openSession, reconnect } from 'review/connection.js';
import { keepUnsavedWork } from 'review/keeping.js';
import { keyList, setUpKeys } from 'review/keys.js';
import { askForClass, catchUp, isSummaryDue, refreshSummary } from 'review/loading.js';
import { showStudent } from 'review/moving.js';
import { callRoll, isInShare, naming, veilClass } from 'review/names.js';
import { sendAll } from 'review/outbox.js';
import { panelPart } from 'review/panel.js';
import { rememberPreferences } from 'review/preferences.js';
import { markingCard } from 'review/progress.js';
import { attempt, changed, onChange, state } from 'review/state.js';
import { statusPart } from 'review/status.js';
import { steadily, watchPointer } from 'review/steady.js';

const LOOK_EVERY_MS = 1000;

let isLooking = false;

async function lookForNews() {
  if (isLooking) return;
  isLooking = true;
  await attempt('loading', async () => {
    if (!state.isOnline) await reconnect();
    await sendAll();
    await rememberPreferences();
    if (document.hidden) return;
    await catchUp();
    if (isSummaryDue()) await refreshSummary();
  });
  isLooking = false;
}

async function start() {
  const session = await openSession();
  const data = await askForClass();
  state.preferences = session.preferences;
  callRoll(data.students);
  state.page = startClassPage(data, { ...naming, isInShare, veil: veilClass, showStudent });

  const status = statusPart();
  const [card, panel] = [markingCard(), panelPart(status, keyList)];
  one('#tiles').before(card.node);
  document.body.append(panel.node, status.node);
  onChange(() => steadily(() => [card, panel, status].forEach((part) => part.update())));
  onChange(() => (panel.node.ariaBusy = `${state.loads > 0}`));
  keepUnsavedWork(session.class);
  watchPointer();
  setUpKeys();
  changed();

  setInterval(lookForNews, LOOK_EVERY_MS);
  document.addEventListener('visibilitychange', lookForNews);
  window.addEventListener('beforeunload', (event) => state.outbox.length > 0 && event.preventDefault());
}

start().catch((error) => one('main').prepend(el('p.notice.fail', prose(error.message))));
