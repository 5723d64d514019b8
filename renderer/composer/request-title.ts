import { excerpt } from '../../shared/format';
import { sendsMessage } from '../../shared/protocol/wire';
import { composerExtensions } from './composer-extensions';
import { taskIdKey, type Draft } from './draft/draft';
import { paramAt, textOf } from './draft/params';
import { firstTextIndex, PARTS } from './draft/parts';

export function shortId(id: string): string {
  return id.length > 14 ? id.slice(0, 8) : id;
}

// The tab strip asks for every title on each keystroke, and only one draft has changed.
const titles = new WeakMap<Draft, string>();

export function requestTitle(draft: Draft): string {
  const given = composerExtensions.map((extension) => extension.titleOf?.(draft)).find(Boolean);
  return given ?? titles.getOrInsertComputed(draft, ownTitle);
}

function ownTitle(draft: Draft): string {
  if (sendsMessage(draft.operation)) {
    return excerpt(textOf(paramAt(draft, [...PARTS, firstTextIndex(draft), 'text'])), 60) || 'New request';
  }
  const key = taskIdKey(draft.operation);
  return `${draft.operation} ${key ? shortId(textOf(paramAt(draft, [key]))) : ''}`.trim();
}
