import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inTransaction, openDatabase, shrink } from './database';
import { HistoryStore } from './history-store';
import { Queries } from './queries';
import { SegmentStore } from './segment-store';

const UNDO_MILLISECONDS = 60_000;

/** A small record of any feature, such as a remembered agent or a setting. */
export interface Document {
  key: string;
  text: string;
}

/** The data folder. Several processes may have it open at once. */
export class Store {
  readonly history: HistoryStore;
  readonly segments: SegmentStore;
  private readonly queries: Queries;
  private dataVersion: number | undefined;

  constructor(
    readonly home: string,
    readonly notify: (message: string) => void,
  ) {
    this.queries = new Queries(openDatabase(home, notify));
    this.history = new HistoryStore(this.queries);
    this.segments = new SegmentStore(this.queries, home);
    // Nothing is being written yet, so a recording under our own id was left by a crashed worker or an older process.
    this.history.markAbandoned((owner) => owner !== process.pid && isRunning(owner));
  }

  transaction<Result>(work: () => Result): Result {
    return inTransaction(this.queries.database, work);
  }

  getDocument(kind: string, key: string): string | undefined {
    return this.queries.one<Document>('SELECT text FROM documents WHERE kind = ? AND key = ?', kind, key)?.text;
  }

  putDocument(kind: string, key: string, text: string): void {
    this.queries.run('INSERT OR REPLACE INTO documents VALUES (?, ?, ?)', kind, key, text);
  }

  deleteDocument(kind: string, key: string): void {
    this.queries.run('DELETE FROM documents WHERE kind = ? AND key = ?', kind, key);
  }

  listDocuments(kind: string): Document[] {
    return this.queries.all<Document>('SELECT key, text FROM documents WHERE kind = ? ORDER BY key', kind);
  }

  /** Whether another process has written, or died while writing, since the last call. */
  changedElsewhere(): boolean {
    const before = this.dataVersion;
    this.dataVersion = this.queries.one<{ data_version: number }>('PRAGMA data_version')!.data_version;
    return this.history.markAbandoned(isRunning) || (before !== undefined && before !== this.dataVersion);
  }

  /** Returns the ids of the recordings that are now gone. */
  purge(removedBefore = Date.now() - UNDO_MILLISECONDS): string[] {
    const ids = this.history.purge(removedBefore);
    for (const id of ids) {
      this.segments.removeFile(id);
      // Documents about a recording have keys that start with its id and a slash, and "0" follows "/".
      this.queries.run(`DELETE FROM documents WHERE kind = 'request' AND key > ? AND key < ?`, `${id}/`, `${id}0`);
    }
    if (ids.length > 0) this.shrink();
    return ids;
  }

  /** Leaves no copy of deleted or overwritten rows in the database's log. */
  shrink(): void {
    shrink(this.queries.database);
  }

  bytesOnDisk(): number {
    const files = readdirSync(this.home).filter((name) => name.startsWith('lens.db'));
    const blobs = statSync(join(this.home, 'blobs'), { throwIfNoEntry: false })
      ? readdirSync(join(this.home, 'blobs')).map((name) => join('blobs', name))
      : [];
    return [...files, ...blobs].reduce(
      (sum, name) => sum + (statSync(join(this.home, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  }

  close(): void {
    this.queries.database.close();
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
