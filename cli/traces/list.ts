import { excerpt, formatCount } from '../../shared/format';
import { inert, print, printNote, styled } from '../output';
import { withCore } from '../with-core';

export function list(search: string | undefined, { limit, json }: { limit: number; json?: boolean }): Promise<void> {
  return withCore(async (core) => {
    const { items, total } = await core.recorder.list({ search, offset: 0, limit });
    if (json) return print(JSON.stringify({ recordings: items, total }));
    const endings = items.map(({ errorName, state }) => excerpt(errorName ?? state ?? '', 30));
    const width = endings.reduce((most, { length }) => Math.max(most, length), 0);
    for (const [index, { id, startedAt, agentName, title }] of items.entries()) {
      const when = new Date(startedAt).toLocaleString('sv').slice(0, 16);
      const words = `${endings[index]!.padEnd(width)}  ${excerpt(agentName, 30)}: ${excerpt(title, 60)}`;
      print(`${styled('bold', id.slice(0, 8))} ${styled('dim', when)} ${inert(words)}`);
    }
    if (total === 0) printNote('info', search ? 'No recording matches.' : 'History is empty.');
    if (total > items.length) printNote('info', `${formatCount(total - items.length)} more. Raise --limit, or search.`);
  });
}
