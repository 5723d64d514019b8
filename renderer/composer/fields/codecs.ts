import type { Json } from '../../../shared/json/json';
import { jsonOrUnfinished, numberOrText, readJsonProblem, textOf, unfinishedText } from '../draft/params';

/** How a text box shows a value and reads it back. An empty box leaves the member out. */
export interface Codec {
  format(value: Json | undefined): string;
  parse(text: string): Json | undefined;
  problem?(text: string): string | undefined;
  multiline?: boolean;
}

export const CODECS = {
  text: { format: textOf, parse: (text) => text || undefined },
  /** Pasted ids often bring a space along. */
  id: { format: textOf, parse: (text) => text.trim() || undefined },
  number: {
    format: textOf,
    parse: (text) => numberOrText(text.trim()),
    problem: (text) => (/^\s*(\d*|\{\{.*\}\})\s*$/.test(text) ? undefined : 'Not a whole number. It is sent as typed.'),
  },
  list: {
    format: (value) => (Array.isArray(value) ? value.map(textOf).join(', ') : textOf(value)),
    parse(text) {
      const items = text.split(',').flatMap((item) => item.trim() || []);
      return items.length > 0 ? items : undefined;
    },
  },
  json: {
    multiline: true,
    format: (value) => unfinishedText(value) ?? (value === undefined ? '' : JSON.stringify(value, null, 2)),
    parse: (text) => (text.trim() ? jsonOrUnfinished(text) : undefined),
    problem: (text) => (text.trim() ? readJsonProblem(text) : undefined),
  },
} satisfies Record<string, Codec>;
