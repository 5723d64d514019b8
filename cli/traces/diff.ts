import { structuredPatch } from 'diff';
import { traceJobs } from '../../electron/traces/traces';
import { formatCount } from '../../shared/format';
import { compareOutlines, firstDifference } from '../../shared/traces/compare/compare-outlines';
import {
  isDifference,
  type ComparedRow,
  type Comparison,
  type Outline,
  type Step,
} from '../../shared/traces/compare/comparison';
import { verdictOf } from '../../shared/traces/compare/verdict-of';
import { findingsJson, inert, print, printFindings, styled, type Style } from '../output';
import { withSource } from './with-source';

const SIGNS: Record<string, [string, Style]> = {
  same: [' ', 'dim'],
  changed: ['~', 'yellow'],
  removed: ['-', 'red'],
  added: ['+', 'green'],
};
const MOST = { lines: 24, columns: 160 };

export async function diff(before: string, after: string, { json }: { json?: boolean }): Promise<void> {
  const comparison = compareOutlines(await outlineOf(before), await outlineOf(after));
  if (json) printJson(comparison);
  else printText(comparison, before, after);
  process.exitCode = comparison.same ? 0 : 1;
}

function outlineOf(name: string): Promise<Outline> {
  return withSource(name, async ({ core, recordingIds }) => {
    const outlines = await Promise.all(recordingIds.map((id) => traceJobs(core).outline(id)));
    return { steps: outlines.flatMap(({ steps }) => steps), findings: outlines.flatMap(({ findings }) => findings) };
  });
}

function printJson({ same, counts, rows, unlisted, findings }: Comparison): void {
  const side = (step?: Step): object | undefined =>
    step && { kind: step.label, event: step.event, content: step.content };
  const differences = rows
    .filter(isDifference)
    .map(({ change, before, after }) => ({ change, before: side(before), after: side(after) }));
  const changedFindings = { removed: findingsJson(findings.removed), added: findingsJson(findings.added) };
  print(JSON.stringify({ same, counts, differences, unlisted, changedFindings }));
}

function printText(comparison: Comparison, before: string, after: string): void {
  const { same, rows, unlisted, findings } = comparison;
  if (same) return print(verdictOf(comparison));
  print(styled('red', `- ${inert(before)}`));
  print(styled('green', `+ ${inert(after)}\n`));
  rows.forEach(printRow);
  if (unlisted > 0) print(`… and ${formatCount(unlisted, 'more difference')}`);
  for (const [name, only] of [
    [before, findings.removed],
    [after, findings.added],
  ] as const) {
    if (only.length > 0) print(`\nOnly in ${inert(name)}:`);
    printFindings(only);
  }
  print(`\n${verdictOf(comparison)}`);
}

function printRow(row: ComparedRow): void {
  if (row.change === 'skipped') return print(styled('dim', `  … ${formatCount(row.count, 'equal event')}`));
  const [sign, style] = SIGNS[row.change]!;
  const { label, state, title } = (row.after ?? row.before)!;
  print(styled(style, inert([sign, label.padEnd(10), state, title].filter(Boolean).join(' '))));
  if (row.change !== 'changed') return;
  const lines = changedLines(row.before.content, row.after.content);
  for (const line of lines.slice(0, MOST.lines)) {
    const shown = line.length > MOST.columns ? `${line.slice(0, MOST.columns)}…` : line;
    print(styled(line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'dim', `    ${inert(shown)}`));
  }
  if (lines.length > MOST.lines) print(styled('dim', `    … ${formatCount(lines.length - MOST.lines, 'more line')}`));
}

/** Streamed text is often one long line, so both sides start just before their first difference. */
function changedLines(before: string, after: string): string[] {
  const at = firstDifference(before, after);
  const from = at - before.lastIndexOf('\n', at - 1) > MOST.columns / 2 ? at - MOST.columns / 4 : 0;
  const [a, b] = [before, after].map((text) => `${from > 0 ? '…' : ''}${text.slice(from)}\n`) as [string, string];
  const patch = structuredPatch('', '', a, b, '', '', { context: 1, maxEditLength: 200 });
  return (
    patch?.hunks.flatMap(({ lines }) => lines) ?? [
      `-${JSON.stringify(before.slice(at))}`,
      `+${JSON.stringify(after.slice(at))}`,
    ]
  );
}
