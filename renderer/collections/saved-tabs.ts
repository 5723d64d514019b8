import type { MadeSecrets } from '../../shared/api/collections';
import { isWithin } from '../../shared/collections/paths';
import { messageOf, UserError } from '../../shared/user-error';
import { activateTab, tabsOfKind, updateTab, type Tab } from '../app/tab-store';
import { withFilesInlined } from '../composer/attached-files';
import type { Draft } from '../composer/draft/draft';
import { assertFinished } from '../composer/draft/params';
import { openRequest } from '../composer/open-request';
import { requestData, requestTabs, type RequestData } from '../composer/request-data';
import { toast } from '../ui';
import { engine, reveal, scoped, type Place } from './collection-store';
import { checksOf, draftFor, fingerprintOf, isEdited, linkOf, ownCall, withLink, type SavedLink } from './saved-link';
import { showSecrets } from './secrets-dialog';

let queue: Promise<unknown> = Promise.resolve();

/** Saves, moves and rereads take turns, so that none mistakes another's work for a change from outside. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

function changeDraft(tabId: string, change: (draft: Draft) => Draft): void {
  updateTab<RequestData>(tabId, ({ draft }) => ({ draft: change(draft) }));
}

function changeLink(tabId: string, change: Partial<SavedLink>): void {
  changeDraft(tabId, (draft) => withLink(draft, { ...linkOf(draft)!, ...change }));
}

function linkedTabs(root: string): (Tab<RequestData> & { link: SavedLink })[] {
  return requestTabs().flatMap((tab) => {
    const link = linkOf(tab.data.draft);
    return link?.root === root ? { ...tab, link } : [];
  });
}

export function openSaved(place: Place): Promise<void> {
  return inTurn(async () => {
    const open = linkedTabs(place.root).find(({ link }) => link.path === place.path);
    if (open) activateTab(open.id);
    else openRequest(draftFor(place, await engine.read(scoped(place))));
  });
}

/** Brings a collection's tabs up to date with its files. An unsaved edit is never replaced. */
export async function followFiles(root: string): Promise<void> {
  for (const { id, link } of linkedTabs(root)) {
    const opened = await engine.read(scoped(link)).catch((error: unknown) => messageOf(error));
    const draft = requestData(id)?.draft;
    if (!draft) continue;
    if (typeof opened === 'string') changeLink(id, { lost: opened });
    else if (opened.digest !== link.digest) {
      if (isEdited(draft)) changeLink(id, { clash: opened.text, lost: undefined });
      else changeDraft(id, () => draftFor(link, opened));
    } else if (opened.text !== link.text || opened.agent !== link.agent || link.lost || link.clash) {
      const { name, text, agent } = opened;
      const followed = draft.agent === link.agent ? { ...draft, agent } : draft;
      changeDraft(id, () => withLink(followed, { ...link, name, text, agent, lost: undefined, clash: undefined }));
    }
  }
}

/** Renames or moves an item, and takes its tabs along. */
export function relocate({ root, path }: Place, move: () => Promise<string>): Promise<void> {
  return inTurn(async () => {
    const moved = await move();
    if (path === '') return;
    const follow = (old: string): string => (isWithin(old, path) ? moved + old.slice(path.length) : old);
    for (const { id, link } of linkedTabs(root)) changeLink(id, { path: follow(link.path) });
    for (const { id, data } of [...tabsOfKind<Place>('collection-file'), ...tabsOfKind<Place>('collection-run')]) {
      if (data.root === root) updateTab<Place>(id, { path: follow(data.path) });
    }
  });
}

async function editedIn(draft: Draft): Promise<{ call: Draft; checks: string }> {
  if (!draft.wire) assertFinished(draft.params);
  const { shelved: _shelved, extras: _extras, ...call } = await withFilesInlined(ownCall(draft, linkOf(draft)));
  return { call, checks: checksOf(draft) };
}

/** Shows what was written, unless the user has typed on meanwhile. */
async function adopt(tabId: string, saved: Draft, place: Place, made: MadeSecrets): Promise<void> {
  const fresh = draftFor(place, await engine.read(scoped(place)));
  changeDraft(tabId, (draft) =>
    fingerprintOf(draft) === fingerprintOf(saved)
      ? { ...fresh, shelved: draft.shelved }
      : withLink(draft, linkOf(fresh)),
  );
  updateTab<RequestData>(tabId, ({ agent }) => ({ agent: agent === saved.agent ? fresh.agent : agent }));
  announceSecrets(made, scoped(place));
}

export function announceSecrets({ secrets, unset }: MadeSecrets, where: ReturnType<typeof scoped>): void {
  const listed = (names: string[]): string => names.map((name) => `{{${name}}}`).join(', ');
  const kept = secrets.filter((name) => !unset.includes(name));
  if (kept.length > 0) toast(`Credentials stay out of files. Saved by name only: ${listed(kept)}.`);
  if (unset.length === 0) return;
  toast(`Saved, but with no value for ${listed(unset)}.`, {
    action: { label: 'Secrets…', run: () => showSecrets({ ...where, path: '' }) },
  });
}

export function saveTab(tabId: string): Promise<void> {
  return inTurn(async () => {
    const { draft } = requestData(tabId)!;
    const link = linkOf(draft)!;
    try {
      const made = await engine.save({ ...scoped(link), ...(await editedIn(draft)), text: link.text });
      await adopt(tabId, draft, link, made);
    } catch (error) {
      if (!(error instanceof UserError) || error.code !== 'clash') throw error;
      await followFiles(link.root);
      if (!linkOf(requestData(tabId)!.draft)?.clash) throw error;
    }
  });
}

export function saveTabAs(tabId: string, folder: Place, name: string): Promise<void> {
  return inTurn(async () => {
    const { draft } = requestData(tabId)!;
    const { call, checks } = await editedIn(draft);
    const { path, ...made } = await engine.add({
      ...scoped(folder),
      name,
      checks,
      call: { ...call, agent: draft.agent },
    });
    await adopt(tabId, draft, { root: folder.root, path }, made);
    reveal(folder);
  });
}

/** Settles a clash by saving the edit as a second request. */
export function keepBoth(tabId: string): Promise<void> {
  return inTurn(async () => {
    const { draft } = requestData(tabId)!;
    const link = linkOf(draft)!;
    const { root } = link;
    const edit = await editedIn(draft);
    const path = await engine.rename({ root, path: await engine.duplicate(link), name: `${link.name} (my edit)` });
    const copy = scoped({ root, path });
    const made = await engine.save({ ...copy, ...edit, text: (await engine.read(copy)).text });
    await adopt(tabId, draft, copy, made);
  });
}

/** Settles a clash by showing the file. The edit moves to a tab of its own. */
export function takeFile(tabId: string): Promise<void> {
  return inTurn(async () => {
    const { draft } = requestData(tabId)!;
    const link = linkOf(draft)!;
    const opened = await engine.read(scoped(link));
    openRequest(withLink(draft, undefined), { background: true });
    changeDraft(tabId, () => draftFor(link, opened));
  });
}
