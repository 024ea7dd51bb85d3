// Calls formingMagicSquare(s), with s an array of three arrays.
const harness = require('./judge_harness.cjs');

const lines = require('fs').readFileSync(0, 'utf8').trim().split('\n');
const grid = lines.map((line) => line.trim().split(/\s+/).map(Number));
harness.answer(harness.load()(grid));
