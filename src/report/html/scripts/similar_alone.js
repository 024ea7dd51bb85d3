// Starts the page that `judge similar` writes.

import { onAddress } from 'report/address.js';
import { one } from 'report/dom.js';
import { showPair } from 'report/pair.js';
import { drawSimilar } from 'report/similar.js';

/** @type {import('report/types.js').Similarity[]} */
const similar = JSON.parse(one('#found').textContent);

onAddress(() => showPair(similar));
drawSimilar(similar);
showPair(similar);
