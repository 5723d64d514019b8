import { styleText } from 'node:util';
import { formatCount } from '../shared/format';
import { inert } from '../shared/inert';
import { ruleOf } from '../shared/rules/catalogue';
import type { Finding, Level } from '../shared/rules/finding';
import { UserError } from '../shared/user-error';

export { inert };

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue';

export const LEVEL_STYLES: Record<Level, Style> = { error: 'red', warning: 'yellow', info: 'blue' };

/** Colours text when it goes to a terminal that wants colour. */
export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return text && stream.isTTY ? styleText(style, text, { stream }) : text;
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

/** Replaces the last such line, on a terminal only. An empty one clears it. */
export function printProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
}

/** A line on standard error, which leaves `--json` output whole. */
export function printNote(level: Level, message: string): void {
  process.stderr.write(`${styled(LEVEL_STYLES[level], `${level}:`, process.stderr)} ${inert(message)}\n`);
}

export function printFindings(findings: readonly Finding[]): void {
  for (const { rule, level, message, pointer, count } of findings) {
    const { why, fix, clause } = ruleOf(rule);
    const where = [rule, pointer && `at ${inert(pointer)}`, count > 1 && formatCount(count, 'time'), clause].filter(
      Boolean,
    );
    print(`${styled(LEVEL_STYLES[level], level.padEnd(7))} ${inert(message)}`);
    print(`        ${styled('dim', 'Why')} ${why}\n        ${styled('dim', 'Fix')} ${fix}`);
    print(styled('dim', `        ${where.join(' · ')}`));
  }
}

/** The findings as `--json` gives them. */
export function findingsJson(findings: readonly Finding[]): Omit<Finding, 'event'>[] {
  return findings.map(({ rule, level, message, pointer, count }) => ({ rule, level, message, pointer, count }));
}

/** Adds to an object's JSON as text, which keeps every number as it was sent. */
export function withDiagnosis(json: string, diagnosis: object | undefined): string {
  return diagnosis ? `${json.slice(0, -1)},"diagnosis":${JSON.stringify(diagnosis)}}` : json;
}

/** What stopped a command before it had a result. */
export function printFailureJson(error: Error, findings: Finding[] = [], diagnosis?: object): void {
  print(JSON.stringify({ error: { name: nameOf(error), message: error.message }, findings, diagnosis }));
}

/** The code `no-card` gives `NoCardError`. */
function nameOf(error: Error): string {
  if (!(error instanceof UserError)) return error.name;
  return (
    error.details?.name ??
    `${error.code.replace(/(?:^|-)(\w)/g, (_match, letter: string) => letter.toUpperCase())}Error`
  );
}
