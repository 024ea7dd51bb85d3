// Gives a driver the student's function, without running the student's program.
'use strict';

const fs = require('fs');
const path = require('path');
const vm = require('vm');
const { createRequire } = require('module');
const { pathToFileURL } = require('url');

const file = process.env.JUDGE_FILE;
const exit = process.exit.bind(process);

// Runs the top-level statements that are not part of the program, past any that fail.
function runSetup(pieces) {
  for (const { code, line } of pieces) {
    try {
      vm.runInThisContext(code, { filename: file, lineOffset: line });
    } catch (error) {
      console.error(String(error));
    }
  }
}

// The student's function. Read the input first: it is closed to the student's code.
exports.load = function load() {
  const name = process.env.JUDGE_FUNCTION;
  // `judge` has parsed the source, and picked the statements to run.
  const { script, pieces } = require('./judge_harness.json');
  vm.compileFunction(`async function whole() {${script}\n}`, [], { filename: file });
  const own = { exports: {} };
  Object.assign(globalThis, { require: createRequire(path.resolve(file)), module: own, exports: own.exports });
  Object.assign(globalThis, { __filename: path.resolve(file), __dirname: process.cwd() });
  globalThis.__importMeta = { url: pathToFileURL(file).href, filename: path.resolve(file), dirname: process.cwd() };
  process.stdout.write = () => true;
  process.exit = () => {};
  runSetup(pieces);
  process.exit = exit;
  // Written at once, so that nothing is left waiting when the driver ends the process.
  process.stdout.write = (text) => fs.writeFileSync(1, text) ?? true;
  const found = vm.runInThisContext(`typeof ${name} === 'function' && ${name}`) || own.exports[name];
  if (typeof found !== 'function') {
    console.error(`judge: ${file} does not define a function ${name}`);
    exit(1);
  }
  return found;
};

// Makes `value` the output, and ends the process. With no value, what was printed is the output.
exports.answer = async function answer(promised) {
  const value = await promised;
  if (value !== undefined && value !== null) {
    fs.writeFileSync(process.env.JUDGE_RESULT, `${value}\n`);
  }
  exit(0);
};

exports.callWithJson = async function callWithJson() {
  const values = JSON.parse(fs.readFileSync(0, 'utf8'));
  const result = await exports.load()(...values);
  // JSON has no such numbers, and would turn them into null.
  const plain = (_, value) => {
    if (typeof value === 'bigint') return `\0${value}\0`;
    return typeof value === 'number' && !Number.isFinite(value) ? `<${value}>` : value;
  };
  await exports.answer((JSON.stringify(result, plain) ?? 'null').replace(/"\\u0000(-?\d+)\\u0000"/g, '$1'));
};
