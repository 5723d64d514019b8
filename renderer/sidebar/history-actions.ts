import { create } from 'zustand';
import type { HistoryQuery } from '../../shared/api/recordings';
import { formatCount } from '../../shared/format';
import type { RecordingSummary } from '../../shared/recording/views';
import { features, kindOf } from '../app/registry';
import { activateTab, useTabs } from '../app/tab-store';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { confirm, toast } from '../ui';

export type HistoryFilter = Pick<HistoryQuery, 'search' | 'agent' | 'state'>;
export const NO_FILTER: HistoryFilter = { search: undefined, agent: undefined, state: undefined };
export const useHistoryFilter = create<HistoryFilter>(() => NO_FILTER);

export async function openFromHistory(recording: RecordingSummary): Promise<void> {
  const showing = useTabs.getState().tabs.find((tab) => kindOf(tab)?.recordingId?.(tab) === recording.id);
  if (showing) return activateTab(showing.id);
  for (const feature of features) if (await feature.openRecording?.(recording)) return;
  openRecordingTab(recording.id, { title: recording.title });
}

export function togglePin({ id, pinned }: RecordingSummary): Promise<void> {
  return host.engine.recordings.pin({ recordingId: id, pinned: !pinned });
}

export async function deleteRecordings(recordingIds: string[]): Promise<void> {
  await host.engine.recordings.remove({ recordingIds });
  toast(`Deleted ${formatCount(recordingIds.length, 'recording')}.`, {
    undo: () => host.engine.recordings.restore({ recordingIds }),
  });
}

/** Deletes what matches, except recordings that are pinned or still running. */
export async function clearHistory(filter: HistoryFilter): Promise<void> {
  const ids: string[] = [];
  for (let offset = 0, total = 1; offset < total; offset += 1000) {
    const page = await host.engine.recordings.list({ ...filter, offset, limit: 1000 });
    ids.push(...page.items.filter(({ pinned, status }) => !pinned && status !== 'live').map(({ id }) => id));
    total = page.total;
  }
  if (ids.length === 0) return toast('There is nothing to delete.');
  const title = `Delete ${formatCount(ids.length, 'recording')}?`;
  const message = 'Pinned recordings and calls that are still running are kept.';
  if (await confirm({ title, message, action: 'Delete', danger: true })) await deleteRecordings(ids);
}
