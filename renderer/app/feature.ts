import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { CallRequest } from '../../shared/api/calls';
import type { Agent } from '../../shared/card/agent';
import type { Overview, RecordingSummary } from '../../shared/recording/views';
import type { Finding } from '../../shared/rules/finding';
import type { MenuItem } from '../ui';
import type { Tab } from './tab-store';

/**
 * What a folder of renderer/ adds to the workspace, as `export const feature: Feature` in its feature.ts(x). That file
 * loads at start-up, so wrap anything large in React's `lazy`. Sections and toolbar actions of the composer are added
 * from the same file, with `extendComposer`.
 */
export interface Feature {
  tabKinds?: TabKind[];
  commands?: Command[];
  /** Agents has order 10 and History 90. */
  sidebarSections?: SidebarSection[];
  topBarItems?: Slot[];
  statusBarItems?: Slot[];
  /** In a recording's header, beside Stop and Cancel task. */
  recordingActions?: Slot<RecordingSlotProps>[];
  /** Under the place of a recording's problem banner. Always mounted: return null when there is nothing to say. */
  problemPanels?: Slot<RecordingSlotProps>[];
  /** Under the error of a Connect that failed. */
  connectPanels?: Slot<{ address: string; error: unknown }>[];
  /** On each finding of a recording. */
  findingActions?: Slot<RecordingSlotProps & { finding: Finding }>[];
  /** On the first screen. */
  welcomeActions?: Slot[];
  fileHandlers?: FileHandler[];
  /** Further items for the menu of an agent, or of a line of history. */
  agentMenu?(agent: Agent): MenuItem[];
  historyMenu?(recording: RecordingSummary): MenuItem[];
  /** Opens a line of history and returns true, or leaves it to the next feature and at last to a plain tab. */
  openRecording?(recording: RecordingSummary): boolean | Promise<boolean>;
  /** Runs once, after stores are restored. */
  start?(): void;
}

export interface Slot<Props = object> {
  id: string;
  /** Lower comes first. The default is 50. */
  order?: number;
  component: ComponentType<Props>;
}

export interface SidebarSection extends Slot {
  title: string;
  /** Small buttons beside the title. */
  actions?: ComponentType;
  /** Takes the height that is left, and scrolls by itself. */
  grow?: boolean;
}

export interface TabKind<Data = unknown> {
  kind: string;
  /** Only the active tab is mounted, so keep what must last in `tab.data`. */
  component: ComponentType<{ tab: Tab<Data> }>;
  icon?: LucideIcon;
  title(tab: Tab<Data>): string;
  unsaved?(tab: Tab<Data>): boolean;
  /** The address of the agent that becomes current with this tab. */
  agent?(tab: Tab<Data>): string | undefined;
  /** The recording that the tab shows, for its live mark, the status bar and history. */
  recordingId?(tab: Tab<Data>): string | undefined;
  /** Resolves to false to keep the tab. A closed tab can be reopened, so ask only when more than its data is lost. */
  confirmClose?(tab: Tab<Data>): boolean | Promise<boolean>;
  onClose?(tab: Tab<Data>): void;
}

/** Lets a kind with its own data type stand in `tabKinds`. */
export function tabKind<Data>(kind: TabKind<Data>): TabKind {
  return kind as unknown as TabKind;
}

export interface Command {
  id: string;
  title: string;
  icon?: LucideIcon;
  /** Such as `Mod+Shift+K`, where Mod is Command on macOS and Control elsewhere. */
  shortcut?: string;
  /** Leaves the shortcut to a code editor that has the focus. */
  yieldsToEditor?: boolean;
  /** The native menu that lists it, grouped by the first word of the id. Every command is in the palette. */
  menu?: 'File' | 'View' | 'Request' | 'Help';
  enabled?(): boolean;
  /** A rejection is shown as a toast. */
  run(): unknown;
}

export interface RecordingSlotProps {
  recordingId: string;
  overview: Overview;
  /** Starts a call as the surrounding tab would. Give it a `recordingId` to add it to this timeline. */
  send(request: CallRequest): Promise<void>;
  showEvent(event: number, pointer?: string): void;
}

/** For a file that is dropped on the window, picked with Open, or opened by the system. */
export interface FileHandler {
  /** In lower case, with the dot. */
  extensions: string[];
  /** The engine can read `path`. From a browser it is a temporary copy. */
  open(file: { name: string; path: string }): unknown;
}
