// Starts Vitest on one file. The worker that runs it tells `judge` of each test, and this process ends as that does.
'use strict';
const childProcess = require('child_process');
const { existsSync, mkdirSync, realpathSync, symlinkSync, writeSync } = require('fs');
const { syncBuiltinESMExports } = require('module');
const path = require('path');
const { pathToFileURL } = require('url');

const [installed, file, config] = process.argv.slice(2);
const own = path.resolve('node_modules/vitest');
if (!existsSync(own) && !existsSync(installed)) throw new Error('it is not among the dependencies');
const home = existsSync(own) ? realpathSync(own) : path.dirname(realpathSync(installed));
if (!file) {
  console.log('Vitest', require(`${home}/package.json`).version);
  process.exit(0);
}
if (config && !existsSync(own)) {
  // The settings import it by name.
  mkdirSync(path.dirname(own), { recursive: true });
  symlinkSync(home, own, 'junction');
}

// What a worker prints must not wait in this process, where a limit or a crash would lose it.
const { fork } = childProcess;
childProcess.fork = (script, given, options) => {
  const worker = fork(script, given, { ...options, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  return worker.prependListener('exit', (code, signal) => {
    if (signal && !worker.killed) process.kill(process.pid, signal);
    if (!worker.killed) process.reallyExit(code ?? 1);
  });
};
syncBuiltinESMExports();

async function main() {
  const { startVitest } = await import(pathToFileURL(`${home}/dist/node.js`));
  const options = {
    config: config || false, root: process.cwd(), watch: false, pool: 'forks', cache: false, bail: 0,
    reporters: [{}], coverage: { enabled: false }, disableConsoleIntercept: true, allowOnly: true,
    runner: path.join(__dirname, 'judge_vitest_runner.mjs'), env: { JUDGE_VITEST: home },
  };
  const onlyThisFile = {
    name: 'judge',
    enforce: 'post',
    config(settings) {
      const pattern = file.replace(/[()[\]{}*?!]/g, '\\$&');
      settings.test = { ...settings.test, include: [pattern], exclude: [], includeSource: [], dir: undefined };
    },
  };
  // Without `postcss`, Vite would look for settings of that among the student's files, and run them.
  const vitest = await startVitest('test', [], options, { css: { postcss: {} }, plugins: [onlyThisFile] });
  for (const error of vitest.state.getUnhandledErrors()) writeSync(2, `${error.stack}\n${error.cause?.stack ?? ''}\n`);
  process.reallyExit(1);
}

main();
