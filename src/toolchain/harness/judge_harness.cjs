// Gives a driver the student's function, without running the student's program.
'use strict';

const fs = require('fs');
const path = require('path');
const vm = require('vm');
const { createRequire } = require('module');
const { pathToFileURL } = require('url');
const { types } = require('util');

const file = process.env.JUDGE_FILE;
const exit = process.exit.bind(process);

const requireHere = createRequire(path.resolve(file));
// The modules that only `import` can load, by the names that the student's file has for them.
const imported = new Map();

const importHere = (name) => import(name.startsWith('.') ? pathToFileURL(path.resolve(path.dirname(file), name)).href : name);

// Loads a module, and tells whether that takes `import`.
function needsImport(name) {
  try {
    requireHere(name);
    return false;
  } catch (error) {
    if (['ERR_REQUIRE_ESM', 'ERR_REQUIRE_ASYNC_MODULE'].includes(error.code)) return true;
    throw error;
  }
}

// Gives up on a promise once nothing is left that could settle it, as with a wait for input.
function untilIdle(promise) {
  return new Promise((resolve, reject) => {
    // The timer keeps the process alive for the next such wait.
    const giveUp = () => setImmediate(resolve);
    process.once('beforeExit', giveUp);
    promise.then(resolve, reject).finally(() => process.off('beforeExit', giveUp));
  });
}

// Runs the top-level statements that are not part of the program, past any that fail. Unless one of
// them waits, all is done by the time that this returns.
async function runSetup(pieces, whenDone) {
  for (const { code, line, awaits, imports } of pieces) {
    try {
      if (imports && needsImport(imports)) imported.set(imports, await untilIdle(importHere(imports)));
      const value = vm.runInThisContext(code, { filename: file, lineOffset: line });
      if (awaits) await untilIdle(value);
    } catch (error) {
      console.error(String(error));
    }
  }
  whenDone();
}

function find(name, exported) {
  const found = vm.runInThisContext(`typeof ${name} === 'function' && ${name}`) || exported[name];
  if (typeof found !== 'function') {
    console.error(`judge: ${file} does not define a function ${name}`);
    exit(1);
  }
  return found;
}

// The student's function. Read the input first: it is closed to the student's code.
// If the file has a top-level `await`, the function gives a promise of its result.
exports.load = function load() {
  const name = process.env.JUDGE_FUNCTION;
  // `judge` has parsed the source, and picked the statements to run.
  const { script, pieces } = require('./judge_harness.json');
  vm.compileFunction(`async function whole() {${script}\n}`, [], { filename: file });
  const own = { exports: {} };
  const requireAny = Object.assign((module) => imported.get(module) || requireHere(module), requireHere);
  Object.assign(globalThis, { require: requireAny, module: own, exports: own.exports });
  Object.assign(globalThis, { __filename: path.resolve(file), __dirname: process.cwd() });
  globalThis.__importMeta = { url: pathToFileURL(file).href, filename: path.resolve(file), dirname: process.cwd() };
  globalThis.__import = importHere;
  globalThis.__default = (module) => (module.default === undefined ? module : module.default);
  process.stdout.write = () => true;
  process.exit = () => {};
  let isSetUp = false;
  const setUp = runSetup(pieces, () => {
    process.exit = exit;
    // Written at once, so that nothing is left waiting when the driver ends the process.
    process.stdout.write = (text) => fs.writeFileSync(1, text) || true;
    isSetUp = true;
  });
  return isSetUp ? find(name, own.exports) : (...values) => setUp.then(() => find(name, own.exports)(...values));
};

// The key under which a value that is not plain data has the name of its class.
const CLASS = '<class>';
// The key of the list of a map's own keys, where JSON's names would not tell 1 from "1".
const KEYS = '<keys>';
const UNCLEAR_NAME = /^(-?[0-9][-+.0-9e]*|true|false|null)$/;
const DEEPEST = 120;

function refuse(why) {
  console.error(`judge: the result ${why}`);
  exit(1);
}

// Numbers, then strings, then the rest, as the Python harness sorts them.
function order(a, b) {
  const key = (item) => (typeof item === 'number' ? [0, item] : typeof item === 'string' ? [1, item] : [2, toJson(item)]);
  const [[rankA, keyA], [rankB, keyB]] = [key(a), key(b)];
  return rankA - rankB || (keyA < keyB ? -1 : Number(keyA > keyB));
}

// A JSON object, unless that cannot tell the keys apart.
function mapping(pairs) {
  const named = Object.fromEntries(pairs);
  const isFaithful = pairs.every(([key]) => Object(key) !== key) && Object.keys(named).length === pairs.length;
  if (isFaithful && process.env.JUDGE_LISTS_KEYS && Object.keys(named).some((name) => UNCLEAR_NAME.test(name))) {
    named[KEYS] = pairs.map(([key]) => key).sort(order);
  }
  return isFaithful ? named : { [CLASS]: 'dict', items: pairs.sort((a, b) => order(a[0], b[0])) };
}

// Plain data that differs wherever two values do. `around` has those that hold it.
function content(value, around) {
  if (typeof value === 'function' || typeof value === 'symbol') refuse(`holds a ${typeof value}, which has no content to compare`);
  // JSON has no such numbers, and would turn them into null.
  if (typeof value === 'number' && !Number.isFinite(value)) return `<${value}>`;
  if (Object(value) !== value) return value;
  if (around.includes(value)) return { [CLASS]: 'cycle', up: around.length - around.indexOf(value) };
  if (around.length > DEEPEST) refuse('is nested too deeply to be compared');
  const within = [...around, value];
  const held = parts(value, (part) => content(part, within));
  const isSubclass = [Array, Map, Set].some((kind) => value instanceof kind && value.constructor !== kind);
  const fields = isSubclass ? Object.entries(value).filter(([name, field]) => isNaN(name) && typeof field !== 'function') : [];
  if (fields.length === 0) return held;
  return { [CLASS]: value.constructor.name, '<items>': held, ...Object.fromEntries(fields.map(([name, field]) => [name, content(field, within)])) };
}

// The content of each part of an object.
function parts(value, contentOf) {
  if (typeof value.toJSON === 'function') return contentOf(value.toJSON());
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, contentOf);
  if (value instanceof Map) return mapping([...value].map((pair) => pair.map(contentOf)));
  if (value instanceof Set) return { [CLASS]: 'set', items: [...value].map(contentOf).sort(order) };
  if (value instanceof Error || value instanceof RegExp) return { [CLASS]: value.constructor.name, value: String(value) };
  if (typeof value.next === 'function' && value[Symbol.iterator]) return { [CLASS]: 'iterator', items: [...value].map(contentOf) };
  if (types.isBoxedPrimitive(value)) return contentOf(value.valueOf());
  // Methods are no part of what an object holds.
  const fields = Object.entries(value).filter(([, field]) => typeof field !== 'function');
  const named = Object.fromEntries(fields.map(([name, field]) => [name, contentOf(field)]));
  const name = ((Object.getPrototypeOf(value) || {}).constructor || Object).name;
  if (name === 'Object') return named;
  if (keepsSecrets(value)) refuse(`holds a ${name}, whose content is private; give it a toJSON method`);
  return { [CLASS]: name, ...named };
}

// Whether an object has state that cannot be read: `#fields`, or that of a built-in class.
function keepsSecrets(value) {
  for (let kind = Object.getPrototypeOf(value); kind && kind !== Object.prototype; kind = Object.getPrototypeOf(kind)) {
    if (/\.#[\w$]|\[native code\]/.test(String(kind.constructor))) return true;
  }
  return false;
}

function toJson(plain) {
  const marked = JSON.stringify(plain, (_, value) => (typeof value === 'bigint' ? `\0${value}\0` : value));
  return (marked || 'null').replace(/"\\u0000(-?\d+)\\u0000"/g, '$1');
}

// Makes `value` the output, and ends the process. With no value, what was printed is the output.
exports.answer = async function answer(promised) {
  const value = await promised;
  if (value !== undefined && value !== null) {
    const showsOnlyAType = typeof value === 'object' && `${value}`.includes('[object ');
    fs.writeFileSync(process.env.JUDGE_RESULT, `${showsOnlyAType ? toJson(content(value, [])) : value}\n`);
  }
  exit(0);
};

exports.callWithJson = async function callWithJson() {
  const values = JSON.parse(fs.readFileSync(0, 'utf8'));
  await exports.answer(toJson(content(await exports.load()(...values), [])));
};
