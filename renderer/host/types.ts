import type { EngineClient, EngineEvents } from '../../shared/api';
import type { MenuCommand, Theme } from '../../shared/host/host-api';

export type Unsubscribe = () => void;

/** A body that stays in the engine and is fetched a slice at a time. */
export interface SlicedContent {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array>;
}

export interface FileToSave {
  /** May come from an agent: the host makes it safe. */
  name: string;
  content: string | Uint8Array | Blob | SlicedContent;
}

/** What the desktop window and the browser each do their own way. */
export interface Platform {
  kind: 'desktop' | 'browser';
  /** Opens an http(s) link in the user's browser, and refuses any other. */
  openLink(url: string): Promise<void>;
  copyText(text: string): Promise<void>;
  /** A folder's path, or undefined if cancelled. A browser cannot reveal paths, so there the user types one. */
  pickFolder(title: string): Promise<string | undefined>;
  /** A path at which the engine can read a picked or dropped file. From a browser it is a temporary copy. */
  pathOf(file: File): Promise<string>;
  /** False if cancelled. */
  saveFile(file: FileToSave): Promise<boolean>;
  /** Saves into a folder that the user picks (in a browser, as downloads), numbering namesakes. False if cancelled. */
  saveFiles(files: FileToSave[]): Promise<boolean>;
  /** Saves a file that the engine writes: `write` gets the path. False if cancelled. */
  saveWritten(name: string, write: (path: string) => Promise<unknown>): Promise<boolean>;
  /** Builds the native menus. */
  setCommands(commands: MenuCommand[]): void;
  onCommand(listener: (id: string) => void): Unsubscribe;
  /** Files opened by double click or named to a second instance, including those from before the page loaded. */
  onOpenFile(listener: (path: string) => void): Unsubscribe;
  /** Sets the theme of the title bar, menus and dialogs. */
  setTheme(theme: Theme): void;
  /** Fires, with a sentence for a banner, once browser mode's server is out of reach. */
  onConnectionLost(listener: (message: string) => void): Unsubscribe;
}

export interface Host extends Platform {
  engine: EngineClient;
  on<Event extends keyof EngineEvents>(event: Event, listener: (payload: EngineEvents[Event]) => void): Unsubscribe;
  /** Empty if cancelled. `accept` is as on a file input, such as `.json,.yml`. */
  pickFiles(options?: { accept?: string; multiple?: boolean }): Promise<File[]>;
}
