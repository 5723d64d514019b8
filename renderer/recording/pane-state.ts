import { createStore, type StoreApi } from 'zustand';
import type { RowFilter } from '../../shared/api/recordings';

export const VIEWS = [
  { id: 'timeline', label: 'Timeline' },
  { id: 'conversation', label: 'Conversation' },
  { id: 'artifacts', label: 'Artifacts' },
  { id: 'wire', label: 'Wire' },
  { id: 'findings', label: 'Findings' },
] as const;
export type View = (typeof VIEWS)[number]['id'];

export type InspectorView = 'preview' | 'event' | 'raw' | 'task';

export interface Selection {
  event: number;
  /** The run that starts at the event, rather than the event alone. */
  whole: boolean;
  /** The field to highlight. */
  pointer?: string;
}

/** Where the user is in one recording. */
export interface PaneState {
  view: View;
  inspector: InspectorView;
  filter: RowFilter;
  follow: boolean;
  /** Until the user selects a row, the inspector shows the latest answer. */
  selection?: Selection;
  /** An event that the timeline has yet to scroll to. */
  wanted?: Omit<Selection, 'whole'>;
  /** The exchange that Wire shows. */
  exchange?: number;
}
export type PaneStore = StoreApi<PaneState>;

const MOST_REMEMBERED = 50;
const stores = new Map<string, PaneStore>();

/** Outlives the pane, so that going to another tab and back loses nothing. */
export function paneStoreOf(recordingId: string, view: View = 'timeline'): PaneStore {
  const store =
    stores.get(recordingId) ?? createStore<PaneState>(() => ({ view, inspector: 'preview', filter: {}, follow: true }));
  stores.delete(recordingId);
  stores.set(recordingId, store);
  if (stores.size > MOST_REMEMBERED) stores.delete(stores.keys().next().value!);
  return store;
}

export function showEvent(store: PaneStore, event: number, pointer?: string): void {
  store.setState(({ inspector }) => ({
    view: 'timeline',
    inspector: pointer ? 'event' : inspector,
    filter: {},
    follow: false,
    wanted: { event, pointer },
  }));
}
