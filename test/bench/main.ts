// `npm run bench [-- SUITE…]` prints the figures in docs/performance.md. Each file in suites/ exports `run`.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, parse } from 'node:path';
import { startBenchAgent } from './bench-agent';
import { printFigure } from './measure';

const all = readdirSync(join(import.meta.dirname, 'suites')).map((file) => parse(file).name);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;

const agent = await startBenchAgent();
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log('| Work | Time | Ratio | Target |\n| --- | --- | --- | --- |');
try {
  for (const suite of chosen)
    for await (const figure of (await import(`./suites/${suite}.ts`)).run(agent)) printFigure(figure);
} finally {
  agent.stop();
}
