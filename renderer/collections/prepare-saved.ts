import type { CallRequest } from '../../shared/api/calls';
import { UserError } from '../../shared/user-error';
import type { Draft } from '../composer/draft/draft';
import { confirm, toast } from '../ui';
import { currentCollection, engine, scoped, type Place } from './collection-store';
import { linkOf, ownCall } from './saved-link';

/** Where a draft's variables come from: its own file, or else the collection last worked in. */
export function placeOf(draft: Draft | undefined): Place | undefined {
  const root = currentCollection()?.root;
  return (draft && linkOf(draft)) ?? (root === undefined ? undefined : { root, path: '' });
}

/** Adds what a request inherits, and fills in its variables. */
export async function prepareSaved(request: CallRequest, draft: Draft): Promise<CallRequest> {
  const link = linkOf(draft);
  const place = placeOf(draft);
  if (!place || (!link && !JSON.stringify(request).includes('{{'))) return request;
  try {
    return await engine.resolve({ ...scoped(place), call: ownCall(request, link) });
  } catch (error) {
    // A preview prepares too, so the question waits for a click.
    if (error instanceof UserError && error.code === 'collection-consent') {
      const { details } = error;
      toast(details!.reason!, { action: { label: 'Allow…', run: () => askToAllow(details!) } });
      throw new UserError(details!.reason!);
    }
    throw error;
  }
}

export async function askToAllow({ root, origin, reason }: Record<string, string>): Promise<boolean> {
  const agreed = await confirm({
    title: `Send credentials to ${origin}?`,
    message: `${reason} Allow it only if you trust that address and the collection’s files.`,
    action: 'Allow',
    danger: true,
  });
  if (agreed) await engine.allowOrigin({ root: root!, origin: origin! });
  return agreed;
}
