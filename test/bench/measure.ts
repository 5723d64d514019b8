import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from '../../scripts/root';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

export interface Figure {
  work: string;
  /** In milliseconds, unless `unit` says otherwise. */
  milliseconds: number;
  unit?: string;
  /** What it is compared with, measured in turns with it. */
  against?: { name: string; milliseconds: number };
  /** A ratio when there is something to compare with, and milliseconds otherwise. */
  target?: number;
}

/** Runs the contestants in turns, after one round of warming up, and gives the median of each. */
export async function race(...contestants: (() => Promise<number>)[]): Promise<number[]> {
  const times = contestants.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [i, contestant] of contestants.entries()) times[i]!.push(await contestant());
  }
  return times.map((each) => each.slice(1).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)]!);
}

/** Times a whole Node process, and refuses a run whose output shows that it did not do the work. */
export async function timeProcess(args: string[], didTheWork: (output: string) => boolean, env = {}): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const pieces: Buffer[] = [];
  child.stdout.on('data', (piece) => pieces.push(piece));
  let complaints = '';
  child.stderr.on('data', (piece) => (complaints += piece));
  await once(child, 'close');
  const elapsed = performance.now() - start;
  const output = Buffer.concat(pieces).toString();
  if (!didTheWork(output))
    throw new Error(`${args.join(' ')} gave a wrong result: ${output.slice(0, 300)}\n${complaints}`);
  return elapsed;
}

/** Turns a script of this folder into plain JavaScript, so that timing it does not time a compiler. */
export async function compile(name: string): Promise<string> {
  const outDir = join(ROOT, '.cache/bench');
  const ssr = join(import.meta.dirname, `${name}.ts`);
  await build({ configFile: false, logLevel: 'error', build: { ssr, outDir, emptyOutDir: false, target: 'node26' } });
  return join(outDir, `${name}.js`);
}

export function printFigure({ work, milliseconds, unit = 'ms', against, target }: Figure): void {
  const ratio = against && milliseconds / against.milliseconds;
  const comparison = against
    ? `${ratio!.toFixed(2)} × ${against.name} (${against.milliseconds.toFixed(0)} ${unit})`
    : '';
  const verdict =
    target === undefined
      ? ''
      : `${target}${against ? ' ×' : ` ${unit}`}: ${(ratio ?? milliseconds) <= target ? 'met' : 'missed'}`;
  console.log(
    `| ${work} | ${milliseconds.toFixed(unit === 'ms' && milliseconds < 10 ? 2 : 0)} ${unit} | ${comparison} | ${verdict} |`,
  );
}

/** Runs `work` with a data folder that is removed afterwards. */
export async function* withHome(work: (home: string) => AsyncGenerator<Figure>): AsyncGenerator<Figure> {
  const home = mkdtempSync(join(tmpdir(), 'lens-bench-'));
  try {
    yield* work(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
