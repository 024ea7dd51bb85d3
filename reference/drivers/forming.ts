// Calls formingMagicSquare(s), with s an array of three arrays. It may be a method of a class.
declare const require: any, process: any;

const fs = require("fs");
const lines: string[] = fs.readFileSync(0, "utf8").trim().split("\n");
const grid = lines.map((line) => line.trim().split(/\s+/).map(Number));

function find(name: string): (s: number[][]) => unknown {
  const scope = (globalThis as any).judgeScope;
  if (scope.find(`typeof ${name}`) === "function") return scope.find(name);
  for (const holder of scope.classes) {
    if (holder[name]) return (s) => holder[name](s);
    if (holder.prototype[name]) return (s) => new holder()[name](s);
  }
  throw new ReferenceError(`${name} is not defined`);
}

async function run() {
  const exit = process.exit;
  process.stdout.write = process.exit = () => true;
  await import("./{{module}}");
  process.exit = exit;
  process.stdout.write = (text: string) => fs.writeFileSync(1, text) ?? true;
  const cost = await find("{{function}}")(grid);
  // A function that returns nothing has printed its answer.
  if (cost !== undefined && cost !== null) fs.writeFileSync(process.env.JUDGE_RESULT, `${cost}\n`);
  process.exit(0);
}

run();

export {};
