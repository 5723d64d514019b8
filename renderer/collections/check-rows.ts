import type { Expectations } from '../../shared/collections/file-schemas';
import { shownValue, typedValue } from '../../shared/collections/typed-value';
import { isJsonObject, parseJson, type Json, type JsonObject } from '../../shared/json/json';

export type RowKind = keyof Expectations | 'capture';

/** One line of the form, as typed. */
export interface CheckRow {
  kind: RowKind;
  first: string;
  second?: string;
}

interface RowInfo {
  title: string;
  /** The label and an example of each field. */
  fields: [label: string, example: string][];
  repeats?: boolean;
}

export const ROW_KINDS: Record<RowKind, RowInfo> = {
  state: { title: 'Final state', fields: [] },
  states: { title: 'Sequence of states', fields: [['States in order', 'submitted, working, completed']] },
  error: { title: 'Error', fields: [['Error name', 'TaskNotFoundError']] },
  textContains: { title: 'Text contains', fields: [['Text to find', 'in stock']], repeats: true },
  textMatches: { title: 'Text matches', fields: [['Pattern', String.raw`/\d+ units/i`]], repeats: true },
  artifact: {
    title: 'Artifact',
    fields: [
      ['Artifact name', 'Name'],
      ['Media type', 'Media type'],
    ],
    repeats: true,
  },
  values: {
    title: 'Value at a JSONPath',
    fields: [
      ['Path of value', '$.task.id'],
      ['Expected value', 'Text or JSON'],
    ],
    repeats: true,
  },
  dataSchema: { title: 'Data part fits a schema', fields: [['JSON Schema', '{ "type": "object" }, or a file’s path']] },
  maxFirstEventMs: { title: 'First event within', fields: [['Milliseconds to the first event', 'Milliseconds']] },
  maxDurationMs: { title: 'Ends within', fields: [['Milliseconds to the end', 'Milliseconds']] },
  noErrorFindings: { title: 'No error findings', fields: [] },
  capture: {
    title: 'Capture a variable',
    fields: [
      ['Variable', 'taskId'],
      ['Path to capture', '$.task.id'],
    ],
    repeats: true,
  },
};

export function rowsOf(checks: string): CheckRow[] {
  const { expect, capture } = parseJson(checks) as { expect?: JsonObject; capture?: JsonObject };
  const all = Object.entries({ ...expect, capture }) as [RowKind, Json | undefined][];
  return all.flatMap(([kind, value]): CheckRow[] => {
    if (value === undefined || value === false) return [];
    if (kind === 'states') return [{ kind, first: [value].flat().join(', ') }];
    if (kind === 'values' || kind === 'capture') {
      return Object.entries(value as JsonObject).map(([first, second]) => ({
        kind,
        first,
        second: shownValue(second!),
      }));
    }
    return [value].flat().map((item) => {
      if (kind !== 'artifact')
        return { kind, first: isJsonObject(item) ? JSON.stringify(item, null, 2) : String(item) };
      const { name = '', mediaType = '' } = item as Record<string, string>;
      return { kind, first: name, second: mediaType };
    });
  });
}

/** Rows that are still blank are left out. */
export function checksOfRows(rows: CheckRow[]): string {
  const all: Partial<Record<RowKind, Json>> = {};
  for (const { kind, first, second = '' } of rows) {
    const add = (item: Json): Json => [...((all[kind] ?? []) as Json[]), item];
    const pair = (value: Json): Json => ({ ...(all[kind] as JsonObject), [first.trim()]: value });
    if (kind === 'noErrorFindings') all[kind] = true;
    else if (kind === 'artifact' && (first || second)) {
      all[kind] = add({ name: first || undefined, mediaType: second || undefined });
    } else if (first === '') continue;
    else if (kind === 'states') all[kind] = first.split(/\s*[,→]\s*/).flatMap((state) => state.trim() || []);
    else if (kind === 'values') all[kind] = pair(typedValue(second));
    else if (kind === 'capture') all[kind] = pair(second);
    else if (ROW_KINDS[kind].repeats) all[kind] = add(first);
    else all[kind] = kind === 'state' || kind === 'error' ? first : typedValue(first);
  }
  const { capture, ...expect } = all;
  return JSON.stringify({ expect: Object.keys(expect).length > 0 ? expect : undefined, capture });
}
