import type { CallRequest } from '../../shared/api/calls';
import type { OpenedRequest } from '../../shared/api/collections';
import { withFilesDetached } from '../composer/attached-files';
import type { Draft } from '../composer/draft/draft';
import type { Place } from './collection-store';

/** What ties a request tab to its file. */
export interface SavedLink extends Place, Pick<OpenedRequest, 'name' | 'text' | 'digest' | 'agent'> {
  /** The draft's fingerprint when it last matched the file. */
  base: string;
  /** The file as it is now, when it changed under an unsaved edit. */
  clash?: string;
  /** Why the file can no longer be read. */
  lost?: string;
}

export const NO_CHECKS = '{}';

export function linkOf(draft: Draft): SavedLink | undefined {
  return draft.extras?.saved as SavedLink | undefined;
}

export function checksOf(draft: Draft): string {
  return (draft.extras?.checks as string | undefined) ?? NO_CHECKS;
}

export function withLink(draft: Draft, saved: SavedLink | undefined): Draft {
  return { ...draft, extras: { ...draft.extras, saved } };
}

/** The call as the engine saves and resolves it: an agent that the user left alone is the file's own business. */
export function ownCall<Call extends Pick<CallRequest, 'agent'>>(call: Call, link: SavedLink | undefined): Call {
  return link && call.agent === link.agent ? { ...call, agent: '' } : call;
}

export function fingerprintOf(draft: Draft): string {
  const { shelved: _shelved, extras: _extras, ...call } = ownCall(draft, linkOf(draft));
  const said = Object.entries(call).filter(([, value]) => value !== undefined && String(value) !== '');
  return JSON.stringify([said.sort(([a], [b]) => a.localeCompare(b)), checksOf(draft)]);
}

// The tab strip asks about every tab on each keystroke.
const edited = new WeakMap<Draft, boolean>();

export function isEdited(draft: Draft): boolean {
  const link = linkOf(draft);
  return !!link && edited.getOrInsertComputed(draft, () => link.base !== fingerprintOf(draft));
}

export function draftFor({ root, path }: Place, { call, checks, name, text, digest, agent }: OpenedRequest): Draft {
  const link = { root, path, name, text, digest, agent, base: '' };
  const draft = withLink({ ...withFilesDetached(call), agent, extras: { checks } }, link);
  return withLink(draft, { ...link, base: fingerprintOf(draft) });
}
