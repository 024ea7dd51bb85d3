// Runs Jest, and tells `judge` of each test. It is the `testRunner` too, around Jest's own.
'use strict';
const { existsSync, realpathSync } = require('fs');
const { createRequire } = require('module');
const { root, start, checkMatchers, isOwn, namer, ofError, plain, throws } = require('./judge_events.cjs');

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
const fromConfig = beside(beside(fromJest, '@jest/core'), 'jest-config');
// Before version 27, Jest's own runner is Jasmine, unless the project has installed the other.
const major = parseInt(jest.getVersion(), 10);
const hasCircus = major > 26 || (major === 26 && !throws(() => fromConfig.resolve('jest-circus/runner')));
const runner = fromConfig(hasCircus ? 'jest-circus/runner' : 'jest-jasmine2');
const { wanted, wants, emit, finish } = start();

function ofErrors([first]) {
  if (!first) return { status: 'passed' };
  const [error, placed] = Array.isArray(first) ? first : [first];
  const report = ofError(error ?? placed);
  return /^Exceeded timeout|Async callback was not invoked within/.test(report.message) ? { ...report, status: 'timed-out' } : report;
}

let collected = 0;

/**
 * Tells of a file's tests before any is run. Gives a map from each of the staff's tests to its
 * report, and one from each block to the places of the wanted tests within it.
 */
function survey(file, top, describe) {
  const idOf = namer();
  const [tests, places] = [new Map(), new Map()];
  const visit = (node, names) => {
    const { stack, isSkipped } = describe(node);
    if (node.children) {
      places.set(node, node.children.flatMap((child) => visit(child, [...names, describe(child).name])));
      return places.get(node);
    }
    if (isOwn(stack)) return [];
    const test = { id: idOf([file, ...names]), file, class: names.length > 1 ? plain(names[0]) : '' };
    tests.set(node, test);
    emit('has', { ...test, status: isSkipped ? 'skipped' : 'error' });
    collected += 1;
    return wants(test.id) ? [collected - 1] : [];
  };
  visit(top, []);
  return { tests, places, isWanted: (node) => tests.has(node) && wants(tests.get(node).id) };
}

function followCircus(file, environment) {
  let found;
  const [concurrent, done] = [new Set(), new Set()];
  const prepare = (state) => {
    found = survey(file, state.rootDescribeBlock, (node) => ({
      name: node.name, stack: node.asyncError?.stack, isSkipped: ['skip', 'todo'].includes(node.mode),
    }));
    for (const [block, places] of found.places) {
      block.hooks = places.length ? block.hooks.filter((hook) => !isOwn(hook.asyncError?.stack)) : [];
      for (const test of block.children.filter((child) => !child.children)) {
        if (!found.isWanted(test)) test.mode = 'skip';
        // Tests that run side by side could not be timed apart.
        if (test.concurrent) concurrent.add(test);
        test.concurrent = false;
      }
    }
  };
  const listen = ({ name, test, hook }, state) => {
    if (name === 'run_start') {
      const isFocused = (node) => node.mode === 'only' && !isOwn(node.asyncError?.stack);
      const hasFocus = (node) => (node.children ? node.children.some(hasFocus) : isFocused(node));
      if (state.hasFocusedTests) state.hasFocusedTests = hasFocus(state.rootDescribeBlock);
      prepare(state);
    } else if (name === 'hook_start' && hook.type.endsWith('All')) {
      emit('hook', { places: found.places.get(hook.parent) });
    } else if (name === 'test_start' && found.isWanted(test)) {
      // Which hooks a test gets depends on this.
      test.concurrent = concurrent.has(test);
      emit('start', found.tests.get(test).id);
    } else if (['test_done', 'test_skip', 'test_todo', 'run_describe_finish'].includes(name)) {
      if (name === 'test_done') done.add(test);
      emit('idle', {});
    } else if (name === 'run_finish') {
      // Only now is it known which try of a test was its last.
      for (const [node, report] of found.tests) {
        emit('end', { ...report, ...(done.has(node) ? ofErrors(node.errors) : { status: 'skipped' }) });
      }
      if (environment.global.expect) checkMatchers(environment.global.expect, emit);
    }
  };
  const theirs = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    listen(event, state);
    return theirs?.(event, state);
  };
}

function followJasmine(file, environment) {
  const follow = (env) => {
    const found = survey(file, env.topSuite(), (node) => ({
      name: node.description, stack: node.initError?.stack, isSkipped: node.markedPending || node.markedTodo,
    }));
    for (const [block, places] of found.places) {
      const announce = () => ({ fn: (next) => { emit('hook', { places }); next(); }, timeout: () => 1000 });
      block.beforeAllFns.unshift(announce());
      block.afterAllFns.unshift(announce());
      block.children.filter((child) => !child.children && !found.isWanted(child)).forEach((spec) => spec.pend());
    }
    const wantedIds = new Map([...found.tests].filter(([spec]) => found.isWanted(spec)).map(([spec, { id }]) => [spec.id, id]));
    env.addReporter({
      specStarted: ({ id }) => wantedIds.has(id) && emit('start', wantedIds.get(id)),
      specDone: () => emit('idle', {}),
      jasmineDone() {
        for (const [{ result }, report] of found.tests) {
          const errors = result.failedExpectations.map((one) => one.error ?? one);
          const hasRun = ['passed', 'failed'].includes(result.status);
          emit('end', { ...report, ...(hasRun ? ofErrors(errors) : { status: 'skipped' }) });
        }
        checkMatchers(environment.global.expect, emit);
      },
    });
  };
  // The runner sets this global before it loads the tests.
  let api;
  Object.defineProperty(environment.global, 'jasmine', {
    configurable: true,
    get: () => api,
    set(given) {
      const env = api ? undefined : given.getEnv();
      api = given;
      if (!env) return;
      const { execute } = env;
      env.execute = (...all) => {
        follow(env);
        return execute.apply(env, all);
      };
    },
  });
}

module.exports = (globalConfig, config, environment, runtime, path, ...rest) => {
  emit('hook', { file: plain(path) });
  (hasCircus ? followCircus : followJasmine)(plain(path), environment);
  return (runner.default ?? runner)(globalConfig, config, environment, runtime, path, ...rest);
};

async function main() {
  const setup = require('./setup.json');
  const files = setup.files.filter((file) => wants('') || wanted.some((id) => id.startsWith(`${file} > `)));
  const { results } = await jest.runCLI({
    _: files, runTestsByPath: true, runInBand: true, ci: true, watchman: false, verbose: true,
    bail: 0, coverage: false, reporters: [], testRunner: __filename,
    config: setup.config ?? JSON.stringify({ rootDir: root, testMatch: ['**/*'] }),
  }, [root]);
  for (const { testExecError, testFilePath } of results.testResults.filter((one) => one.testExecError)) {
    const kind = /^(\w*Error):/m.exec(testExecError.stack ?? '')?.[1] ?? 'Error';
    emit('broken', { ...ofError(testExecError), kind, status: 'error', file: plain(testFilePath) });
  }
  finish();
}

main();
