// Runs Jest, and tells `judge` of each test. It is the `testRunner` too, around Jest's own.
'use strict';
const { existsSync, realpathSync } = require('fs');
const { createRequire } = require('module');
const { root, start, namer, ofError, plain, throws } = require('./judge_events.cjs');

const [installed, question] = process.argv.slice(2);
const own = `${root}node_modules/jest/package.json`;
if (!existsSync(own) && !existsSync(installed)) throw new Error('it is not among the dependencies');
const beside = (require, name) => createRequire(require.resolve(name));
const fromJest = createRequire(realpathSync(existsSync(own) ? own : installed));
const jest = fromJest('jest');
if (question) {
  console.log('Jest', jest.getVersion());
  process.exit(0);
}
const circus = beside(beside(fromJest, '@jest/core'), 'jest-config')('jest-circus/runner');
const { wanted, wants, emit, finish } = start();

const FALSE_CLAIMS = {
  toBe: 2, toEqual: 2, toStrictEqual: 2, toBeCloseTo: 2, toBeGreaterThan: 2, toBeFalsy: undefined,
  toBeNull: undefined, toBeUndefined: undefined,
};

function checkMatchers(expect) {
  const claim = (name) => expect(1)[name](...[FALSE_CLAIMS[name]].filter(Boolean));
  const changed = Object.keys(FALSE_CLAIMS).find((name) => !throws(() => claim(name)));
  if (changed) emit('tampering', `it replaces ${changed}, so no test counts`);
}

function namesOf(block) {
  return block.parent ? [...namesOf(block.parent), block.name] : [];
}

function ofErrors([first]) {
  if (!first) return { status: 'passed' };
  const [error, placed] = Array.isArray(first) ? first : [first];
  const report = ofError(error ?? placed);
  return /^Exceeded timeout/.test(report.message) ? { ...report, status: 'timed-out' } : report;
}

function listener(file, environment) {
  const idOf = namer();
  let test;
  return (event) => {
    if (event.name === 'test_start') {
      const names = namesOf(event.test);
      test = { id: idOf([file, ...names]), file, class: names.length > 1 ? plain(names[0]) : '' };
      if (wants(test.id)) emit('start', test.id);
      else event.test.mode = 'skip';
    } else if (event.name === 'test_done') {
      emit('end', { ...test, ...ofErrors(event.test.errors) });
    } else if (event.name === 'test_skip' || event.name === 'test_todo') {
      emit('end', { ...test, status: 'skipped' });
    } else if (event.name === 'run_finish' && environment.global.expect) {
      checkMatchers(environment.global.expect);
    }
  };
}

module.exports = (globalConfig, config, environment, runtime, path, ...rest) => {
  const listen = listener(plain(path), environment);
  const theirs = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    listen(event);
    return theirs?.(event, state);
  };
  return (circus.default ?? circus)(globalConfig, config, environment, runtime, path, ...rest);
};

async function main() {
  const setup = require('./setup.json');
  const files = setup.files.filter((file) => wants('') || wanted.some((id) => id.startsWith(`${file} > `)));
  const { results } = await jest.runCLI({
    _: files, runTestsByPath: true, runInBand: true, ci: true, watchman: false, verbose: true,
    bail: 0, coverage: false, reporters: ['summary'], testRunner: __filename,
    config: setup.config ?? JSON.stringify({ rootDir: root, testMatch: ['**/*'] }),
  }, [root]);
  for (const { testExecError, testFilePath } of results.testResults.filter((one) => one.testExecError)) {
    const kind = /^(\w*Error):/m.exec(testExecError.stack ?? '')?.[1] ?? 'Error';
    emit('broken', { ...ofError(testExecError), kind, status: 'error', file: plain(testFilePath) });
  }
  finish();
}

main();
