// Vitest's own runner, in its worker, made to tell `judge` of each test.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const { start, checkMatchers, isOwn, namer, ofError, plain } = require('./judge_events.cjs');
const { wants, emit, finish } = start();

const load = (name) => import(/* @vite-ignore */ `${process.env.JUDGE_VITEST}/dist/${name}.js`);
const Runner = (await load('index')).TestRunner ?? (await load('runners')).VitestTestRunner;
const { expect } = await load('index');

const [ownTests, dueTests] = [new WeakSet(), new WeakSet()];
// Each of the staff's tests with its report, and each block with the places of the wanted tests within it.
const [tests, places] = [new Map(), new Map()];
const isWanted = (task) => tests.has(task) && wants(tests.get(task).id);

function survey(top) {
  const [file, idOf] = [plain(top.filepath), namer()];
  const visit = (task, names) => {
    // Tests that run side by side could not be timed apart.
    task.concurrent = false;
    if (task.tasks) {
      places.set(task, task.tasks.flatMap((child) => visit(child, [...names, child.name])));
      if (task !== top && !places.get(task).length) task.mode = 'skip';
      return places.get(task);
    }
    if (!ownTests.has(task)) {
      tests.set(task, { id: idOf([file, ...names]), file, class: names.length > 1 ? plain(names[0]) : '' });
      emit('has', { ...tests.get(task), status: task.mode === 'run' ? 'error' : 'skipped' });
    }
    if (!isWanted(task)) task.mode = 'skip';
    if (task.mode === 'run') dueTests.add(task);
    return isWanted(task) ? [tests.size - 1] : [];
  };
  visit(top, []);
}

function ofFailure(error) {
  const report = ofError(error);
  if (/^(Test|Hook) timed out in \d+/.test(report.message)) return { ...report, status: 'timed-out' };
  const isAssertion = error.diff || /^(expect|promise re|Snapshot)/.test(report.message);
  const difference = error.diff ? `\n${plain(error.diff).slice(0, 2000)}` : '';
  return { ...report, status: isAssertion ? 'failed' : report.status, trace: report.trace + difference };
}

function errorAround(task) {
  const block = task.suite ?? task.file;
  return block.result?.errors?.[0] ?? (block !== task.file && errorAround(block));
}

function resultOf(test) {
  if (test.result?.state === 'pass') return { status: 'passed' };
  if (test.result?.state === 'fail') return ofFailure(test.result.errors[0]);
  // A test whose beforeAll has failed is marked as skipped.
  const error = dueTests.has(test) && errorAround(test);
  return error ? ofFailure(error) : { status: 'skipped' };
}

const announceHooksAround = (task) => emit('hook', { places: places.get(task.suite ?? task.file) ?? [] });

export default class extends Runner {
  extendTaskContext(context) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 50;
    if (isOwn(new Error().stack)) ownTests.add(context.task);
    Error.stackTraceLimit = stackTraceLimit;
    return super.extendTaskContext(context);
  }

  onBeforeRunFiles(files) {
    files.forEach(survey);
    return super.onBeforeRunFiles?.(files);
  }

  onBeforeRunSuite(suite) {
    emit('hook', { places: places.get(suite) });
    return super.onBeforeRunSuite(suite);
  }

  onBeforeRunTask(test) {
    if (test.mode === 'run') emit('start', tests.get(test).id);
    return super.onBeforeRunTask(test);
  }

  onAfterRunTask(test) {
    announceHooksAround(test);
    return super.onAfterRunTask(test);
  }

  onAfterRunSuite(suite) {
    announceHooksAround(suite);
    return super.onAfterRunSuite(suite);
  }

  onAfterRunFiles([file]) {
    for (const [test, report] of tests) emit('end', { ...report, ...resultOf(test) });
    const [error] = file.result?.errors ?? [];
    if (error && !tests.size) emit('broken', { ...ofError(error), status: 'error', file: plain(file.filepath) });
    checkMatchers(expect, emit);
    finish();
  }
}
