import { diffArrays } from 'diff';
import type { Finding } from '../../rules/finding';
import { isDifference, type ComparedRow, type Comparison, type Outline, type Step } from './comparison';

const MOST = { rows: 5000, characters: 40_000, listedCharacters: 8e6, equalRows: 60 };
const CONTEXT_ROWS = 5;
/** An alignment takes time that grows with the square of its edits. Past this many, steps are paired in order. */
const MOST_EDITS = 1500;

type Pairing = (before: Step[], after: Step[]) => ComparedRow[];

export function compareOutlines(before: Outline, after: Outline): Comparison {
  const byKey: Pairing = (a, b) => aligned(a, b, (step) => step.key, inOrder);
  const all = aligned(before.steps, after.steps, (step) => `${step.key}\n${step.content}`, byKey);
  const counts = { same: 0, changed: 0, removed: 0, added: 0 };
  for (const { change } of all) counts[change as keyof typeof counts]++;
  const findings = { removed: onlyIn(before.findings, after.findings), added: onlyIn(after.findings, before.findings) };
  const rows = shortened(withoutLongAgreements(all));
  const differences = all.length - counts.same;
  return {
    same: differences + findings.removed.length + findings.added.length === 0,
    counts,
    rows,
    unlisted: differences - rows.filter(isDifference).length,
    findings,
  };
}

/** Pairs the steps that agree in `identity`, and leaves each stretch between them to `rest`. */
function aligned(before: Step[], after: Step[], identity: (step: Step) => string, rest: Pairing): ComparedRow[] {
  const numbers = new Map<string, number>();
  const numberOf = (step: Step): number => {
    const text = identity(step);
    return numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
  };
  const changes = diffArrays(before.map(numberOf), after.map(numberOf), { maxEditLength: MOST_EDITS });
  if (!changes) return rest(before, after);
  const stretches: ComparedRow[][] = [];
  let [a, b, fromA, fromB] = [0, 0, 0, 0];
  const settle = (): void => {
    if (a > fromA || b > fromB) stretches.push(rest(before.slice(fromA, a), after.slice(fromB, b)));
  };
  for (const { added, removed, count } of changes) {
    if (added) b += count;
    else if (removed) a += count;
    else {
      settle();
      stretches.push(inOrder(before.slice(a, (a += count)), after.slice(b, (b += count))));
      [fromA, fromB] = [a, b];
    }
  }
  settle();
  return stretches.flat();
}

function inOrder(befores: Step[], afters: Step[]): ComparedRow[] {
  const rows: ComparedRow[] = [];
  for (let index = 0; index < Math.max(befores.length, afters.length); index++) {
    const [before, after] = [befores[index], afters[index]];
    if (before && after && before.label === after.label) {
      rows.push({
        change: before.key === after.key && before.content === after.content ? 'same' : 'changed',
        before,
        after,
      });
      continue;
    }
    if (before) rows.push({ change: 'removed', before });
    if (after) rows.push({ change: 'added', after });
  }
  return rows;
}

function withoutLongAgreements(rows: ComparedRow[]): ComparedRow[] {
  const kept: ComparedRow[] = [];
  for (let from = 0, to = 0; from < rows.length; from = to) {
    while (rows[to]?.change === 'same') to++;
    if (to === from) to++;
    if (to - from <= MOST.equalRows) kept.push(...rows.slice(from, to));
    else {
      const skipped = { change: 'skipped', count: to - from - 2 * CONTEXT_ROWS } as const;
      kept.push(...rows.slice(from, from + CONTEXT_ROWS), skipped, ...rows.slice(to - CONTEXT_ROWS, to));
    }
  }
  return kept;
}

function shortened(rows: ComparedRow[]): ComparedRow[] {
  const kept: ComparedRow[] = [];
  let characters = 0;
  for (const row of rows) {
    if (kept.length >= MOST.rows || characters > MOST.listedCharacters) break;
    const from = row.change === 'changed' ? firstDifference(row.before.content, row.after.content) : 0;
    const [before, after] = [row.before, row.after].map(
      (step) => step && { ...step, content: around(step.content, from) },
    );
    characters += (before?.content.length ?? 0) + (after?.content.length ?? 0);
    kept.push({ ...row, before, after } as ComparedRow);
  }
  return kept;
}

export function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return at;
}

function around(text: string, at: number): string {
  const from = at < MOST.characters / 2 ? 0 : at - MOST.characters / 4;
  const to = from + MOST.characters;
  return `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`;
}

function onlyIn(findings: Finding[], others: Finding[]): Finding[] {
  const rules = new Set(others.map(({ rule }) => rule));
  return findings.filter(({ rule }) => !rules.has(rule));
}
