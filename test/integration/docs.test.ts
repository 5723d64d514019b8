import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root';
import { runCli, startCli } from '../support/cli';
import { scratchFolder } from '../support/core';

const PAGES = ['README.md', 'CONTRIBUTING.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md'),
);
const DEMO = /(?:localhost|127\.0\.0\.1):4100/g;

const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');

/** Each shell block of a page, as its `a2a-lens` lines. */
function blocksOf(page: string): string[][] {
  return [...textOf(page).matchAll(/```sh\n(.*?)```/gs)].map(([, block]) =>
    block!.split('\n').filter((line) => line.startsWith('a2a-lens ')),
  );
}

/** The arguments that a shell would pass for a line. */
async function argumentsOf(line: string): Promise<string[]> {
  const { stdout } = await promisify(execFile)('sh', [
    '-c',
    line.replace('a2a-lens', `printf '%s\\0'`).replace(/ &(?= |$)/, ''),
  ]);
  return stdout.split('\0').slice(0, -1);
}

// A block that names the demo's port is run. Any other has addresses or files that only a reader has.
const isRunnable = (block: string[]) => block.some((line) => line.includes('4100'));

test.each(PAGES.filter((page) => blocksOf(page).some(isRunnable)))(
  'the commands in %s work',
  { timeout: 180_000 },
  async (page) => {
    const place = { home: scratchFolder(), cwd: scratchFolder() };
    const demo = new URL((await startCli(['demo', '--port', '0']).printed(/\n/)).split('\n')[0]!).host;
    cpSync(join(ROOT, 'examples'), join(place.cwd, 'examples'), { recursive: true });
    const results: [string, unknown][] = [];
    const lines = blocksOf(page).filter(isRunnable).flat();
    for (const line of lines) {
      const args = (await argumentsOf(line.replace(DEMO, demo))).map((word, i, all) =>
        all[i - 1] === '--port' ? '0' : word,
      );
      if (args[0] === 'run') args.push('--agent', demo);
      if (['demo', 'tap', 'replay', 'web'].includes(args[0]!)) {
        const server = startCli(args, place);
        await server.printed(/^http:\/\/127\.0\.0\.1:\d+/);
        server.child.kill('SIGINT');
        results.push([line, (await server.finished).status]);
      } else results.push([line, (await runCli(args, place)).status]);
    }
    expect(results).toEqual(lines.map((line) => [line, Number(/# exits with (\d)/.exec(line)?.[1] ?? 0)]));
  },
);

test('every other command in the docs uses options that exist', async () => {
  const helps = new Map<string, string>();
  const unknown: string[] = [];
  for (const line of PAGES.flatMap(blocksOf)
    .filter((block) => !isRunnable(block))
    .flat()) {
    const command = /^a2a-lens ((?:trace |collection )?[a-z]+)/.exec(line)![1]!;
    if (!helps.has(command)) helps.set(command, (await runCli([...command.split(' '), '--help'])).stdout);
    const wanted = [
      `Usage: a2a-lens ${command} `,
      ...(line.split('#')[0]!.match(/(?<= )--[a-z-]+/g) ?? []).map((option) => `${option} `),
    ];
    unknown.push(...wanted.filter((text) => !helps.get(command)!.includes(text)).map((text) => `${text}in ${line}`));
  }
  expect([helps.size > 0, unknown]).toEqual([true, []]);
});

test('every link between the pages leads somewhere', () => {
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(ROOT, target))) return `${page}: ${link}`;
      const anchors =
        anchor &&
        textOf(target)
          .match(/^#+ .*/gm)!
          .map((heading) =>
            heading
              .toLowerCase()
              .replace(/^#+ |[^\w -]/g, '')
              .replaceAll(' ', '-'),
          );
      return anchors && !anchors.includes(anchor) ? `${page}: ${link}` : [];
    }),
  );
  expect(broken).toEqual([]);
});
