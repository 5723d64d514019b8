import type { Header } from '../../shared/protocol/wire';

/** Pairs from a flat list of names and values, as undici and node:http give them, or from a record. */
export function listHeaders(headers: (Buffer | string)[] | Record<string, string | string[] | undefined>): Header[] {
  if (!Array.isArray(headers)) {
    return Object.entries(headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): Header => [name, value]),
    );
  }
  const text = (item: Buffer | string): string => (typeof item === 'string' ? item : item.toString('latin1'));
  return headers.flatMap((name, i): Header[] => (i % 2 === 0 ? [[text(name), text(headers[i + 1]!)]] : []));
}
