// `npm test`: every check runs, whatever the others found, and the totals come last.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { formatDuration } from '../shared/format';
import { ROOT } from './root';
import { run, tool } from './run';

interface Counts {
  passed: number;
  failed: number;
  skipped: number;
}

interface Step {
  command: string[];
  /** Reads a test runner's JSON report. */
  count?(report: any): Counts;
}

const REPORT = join(ROOT, '.cache/test-report.json');

const vitest = (project: string): Step => ({
  command: [
    ...tool('vitest'),
    'run',
    '--project',
    project,
    '--reporter=default',
    '--reporter=json',
    `--outputFile=${REPORT}`,
  ],
  count: (report) => ({
    passed: report.numPassedTests,
    failed: report.numFailedTests,
    skipped: report.numPendingTests + report.numTodoTests,
  }),
});

const STEPS: Record<string, Step> = {
  lint: { command: tool('oxlint') },
  format: { command: [...tool('prettier'), '--check', '--log-level=warn', '.'] },
  types: { command: [...tool('typescript', 'tsc'), '--noEmit'] },
  unused: { command: tool('knip') },
  unit: vitest('unit'),
  integration: vitest('integration'),
  e2e: {
    command: [...tool('playwright'), 'test', '--project=e2e', '--reporter=list,json'],
    count: ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped }),
  },
};

function describe({ passed, failed, skipped }: Counts): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
}

const named = process.argv.slice(2);
if (named.some((name) => !(name in STEPS))) throw new Error(`The steps are ${Object.keys(STEPS).join(', ')}.`);

const total: Counts = { passed: 0, failed: 0, skipped: 0 };
const summary: string[] = [];
for (const [name, { command, count }] of Object.entries(STEPS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n── ${name}`);
  rmSync(REPORT, { force: true });
  const started = performance.now();
  const ok = await run(command, { env: { PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT } }).then(
    () => true,
    () => false,
  );
  const counts = count && existsSync(REPORT) ? count(JSON.parse(readFileSync(REPORT, 'utf8'))) : undefined;
  total.passed += counts?.passed ?? 0;
  total.skipped += counts?.skipped ?? 0;
  // A step that failed without a failing test, such as lint, still shows in the totals.
  total.failed += counts?.failed || (ok ? 0 : 1);
  const took = formatDuration(performance.now() - started).padStart(9);
  summary.push(`${name.padEnd(12)} ${ok ? 'ok    ' : 'FAILED'} ${took}  ${counts ? describe(counts) : ''}`.trimEnd());
}
console.log(`\n${summary.join('\n')}\n\n${describe(total)}`);
process.exitCode = total.failed > 0 ? 1 : 0;
