// Prints Dolos's similarity for each pair of the files in a folder, as JSON.
// Usage: node dolos.mjs FOLDER, where `@dodona/dolos-lib` is installed in the working directory.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';

const { Dolos } = await import(createRequire(`${process.cwd()}/`).resolve('@dodona/dolos-lib'));
const folder = process.argv[2];
const report = await new Dolos().analyzePaths(readdirSync(folder).map((name) => join(folder, name)));
const row = ({ leftFile, rightFile, similarity }) => [basename(leftFile.path), basename(rightFile.path), similarity];
console.log(JSON.stringify(report.allPairs().map(row)));
