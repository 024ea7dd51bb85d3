// Gives a driver the student's function, without running the student's program.
'use strict';

const fs = require('fs');
const path = require('path');
const vm = require('vm');
const { createRequire } = require('module');

const file = process.env.JUDGE_FILE;
const exit = process.exit.bind(process);

// Module syntax as script syntax, on the same lines.
function asScript(source) {
  const names = (list) => list.replace(/\*\s*as\s+/, '').replace(/\s+as\s+/g, ': ');
  return source
    .replace(/^#!.*/, '')
    .replace(/^import\s+([^;'"]+?)\s+from\s+(['"].+?['"])/gm, (_, list, from) => `const ${names(list)} = require(${from})`)
    .replace(/^export\s*\{[^}]*\};?/gm, (list) => list.replace(/[^\n]/g, ''))
    .replace(/^export\s+(default\s+)?/gm, '');
}

function parses(code) {
  try {
    return Boolean(new vm.Script(code));
  } catch {
    return false;
  }
}

// The top-level statements: each runs to the first line after which it is whole.
function statements(source) {
  const lines = source.split('\n');
  const found = [];
  let start = 0;
  for (let end = 1; end <= lines.length; end++) {
    const next = lines.slice(end).find((line) => line.trim() !== '') ?? '';
    const code = lines.slice(start, end).join('\n');
    if (!/^\s*([.,?:+*&|{([-]|(else|catch|finally)\b)/.test(next) && parses(code)) {
      found.push({ code, line: start, bare: code.replace(/\/\*[^]*?\*\/|\/\/.*/g, '').trim() });
      start = end;
    }
  }
  return [...found, { code: lines.slice(start).join('\n'), line: start, bare: '' }];
}

// Runs each top-level statement that does not lead to the input or to the function.
function runDefinitions(source, name) {
  const all = statements(source);
  const definition = /^(?:async\s+)?(?:function\b[\s*]*([\w$]+)|class\s+([\w$]+)|(?:(?:const|let|var)\s+)?([\w$.]+)\s*=\s*(?:async\s*)?(?:function\b|(?:\([^)]*\)|[\w$]+)\s*=>))/;
  const defines = (statement) => definition.exec(statement.bare)?.slice(1).find(Boolean);
  const program = new Set([name]);
  const leadsThere = ({ bare }) =>
    /\bstdin\b|readFileSync\(\s*0/.test(bare) ||
    [...bare.matchAll(/([\w$]+)\s*\(/g)].some((call) => program.has(call[1]));
  for (let size = 0; size !== program.size; ) {
    size = program.size;
    all.filter((statement) => defines(statement) && leadsThere(statement)).forEach((s) => program.add(defines(s)));
  }
  const isHoisted = ({ bare }) => /^(async\s+)?function\b/.test(bare);
  // One declaration may hold a table and a call of the function.
  const declaresSeveral = ({ bare }) => /^(const|let|var)\b[^]*,\s*[\w$]+\s*=/.test(bare) && !/\bstdin\b/.test(bare);
  const wanted = all.filter((statement) => defines(statement) || declaresSeveral(statement) || !leadsThere(statement));
  for (const { code, line } of [...wanted.filter(isHoisted), ...wanted.filter((s) => !isHoisted(s))]) {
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
  const source = asScript(fs.readFileSync(file, 'utf8'));
  vm.compileFunction(`async function whole() {${source}\n}`, [], { filename: file });
  const own = { exports: {} };
  Object.assign(globalThis, { require: createRequire(path.resolve(file)), module: own, exports: own.exports });
  Object.assign(globalThis, { __filename: path.resolve(file), __dirname: process.cwd() });
  process.stdout.write = () => true;
  process.exit = () => {};
  runDefinitions(source, name);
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
