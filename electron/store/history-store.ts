import type { HistoryQuery, Page } from '../../shared/api/recordings';
import type { RecordingInfo, RecordingKind, RecordingSummary } from '../../shared/recording/views';
import type { Queries } from './queries';

const LISTED_KINDS: RecordingKind[] = ['call', 'run', 'tap', 'trace'];
/** Card fetches, sign-ins and look-ups are not history. This many of the latest stay, per agent and kind. */
const KEPT_ASIDES = 50;

interface SummaryRow {
  summary: string;
  status: RecordingSummary['status'];
  pinned: number;
}

export interface StoredRecording {
  info: RecordingInfo;
  status: RecordingSummary['status'];
  pinned: boolean;
  /** The process that is writing it. */
  owner: number | null;
}

/** The list of recordings, each with a summary that is kept up to date so that listing needs no frames. */
export class HistoryStore {
  constructor(private readonly queries: Queries) {}

  add(info: RecordingInfo, summary: RecordingSummary): void {
    this.queries.run(
      `INSERT INTO recordings (id, kind, agent, started_at, status, summary) VALUES (?, ?, ?, ?, 'done', ?)`,
      info.id,
      info.kind,
      info.agent,
      info.startedAt,
      JSON.stringify(summary),
    );
    this.queries.run('INSERT INTO infos VALUES (?, ?)', info.id, JSON.stringify(info));
  }

  /** Marks a recording as being written by this process. */
  claim(id: string): void {
    this.queries.run(`UPDATE recordings SET status = 'live', owner = ? WHERE id = ?`, process.pid, id);
  }

  update(summary: RecordingSummary, search: string, contextIds: Iterable<string>): void {
    this.queries.run(
      'UPDATE recordings SET status = ?, state = ?, error_name = ?, summary = ?, search = ? WHERE id = ?',
      summary.status,
      summary.state ?? null,
      summary.errorName ?? null,
      JSON.stringify(summary),
      search,
      summary.id,
    );
    for (const contextId of contextIds) {
      this.queries.run('INSERT OR IGNORE INTO contexts VALUES (?, ?)', summary.id, contextId);
    }
  }

  find(id: string): StoredRecording | undefined {
    const row = this.queries.one<Omit<SummaryRow, 'summary'> & { info: string; owner: number | null }>(
      'SELECT info, status, pinned, owner FROM recordings JOIN infos ON recording = id WHERE id = ?',
      id,
    );
    return row && { ...row, info: JSON.parse(row.info) as RecordingInfo, pinned: row.pinned === 1 };
  }

  list({ search = '', agent, state, kinds = LISTED_KINDS, offset, limit }: HistoryQuery): Page<RecordingSummary> {
    const conditions: [sql: string, ...values: string[]][] = [
      ['removed_at IS NULL'],
      [`kind IN (${kinds.map(() => '?').join()})`, ...kinds],
    ];
    if (agent !== undefined) conditions.push(['agent = ?', agent]);
    if (state) conditions.push(state === 'error' ? ['error_name IS NOT NULL'] : ['state = ?', state]);
    for (const word of search.toLowerCase().split(/\s+/).filter(Boolean).slice(0, 16)) {
      conditions.push(['instr(search, ?)', word]);
    }
    const from = `FROM recordings WHERE ${conditions.map(([sql]) => sql).join(' AND ')}`;
    const values = conditions.flatMap(([, ...bound]) => bound);
    const rows = this.queries.all<SummaryRow>(
      `SELECT summary, status, pinned ${from} ORDER BY pinned DESC, started_at DESC LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    );
    return {
      total: this.queries.one<{ total: number }>(`SELECT count(*) AS total ${from}`, ...values)!.total,
      items: rows.map(({ summary, status, pinned }) => ({ ...JSON.parse(summary), status, pinned: pinned === 1 })),
    };
  }

  /** The recordings of one conversation, oldest first. */
  inContext({ id, agent, kind }: RecordingInfo, contextId: string): string[] {
    const rows = this.queries.all<{ id: string }>(
      `SELECT id FROM contexts JOIN recordings ON id = recording
       WHERE context_id = ? AND agent = ? AND kind = ? AND removed_at IS NULL ORDER BY started_at`,
      contextId,
      agent,
      kind,
    );
    const ids = rows.map((row) => row.id);
    return ids.includes(id) ? ids : [...ids, id];
  }

  pin(id: string, pinned: boolean): void {
    this.queries.run('UPDATE recordings SET pinned = ? WHERE id = ?', Number(pinned), id);
  }

  setRemoved(ids: readonly string[], at: number | null): void {
    this.queries.run(
      'UPDATE recordings SET removed_at = ? WHERE id IN (SELECT value FROM json_each(?))',
      at,
      JSON.stringify(ids),
    );
  }

  /** Deletes what the user removed before a time, and old asides. Returns their ids. */
  purge(removedBefore: number): string[] {
    const rows = this.queries.all<{ id: string }>(
      `SELECT id FROM recordings WHERE removed_at < ? UNION
       SELECT id FROM (
         SELECT id, row_number() OVER (PARTITION BY agent, kind ORDER BY started_at DESC) AS rank
         FROM recordings WHERE kind IN ('card', 'auth', 'aside') AND status <> 'live' AND NOT pinned)
       WHERE rank > ${KEPT_ASIDES}`,
      removedBefore,
    );
    const ids = rows.map((row) => row.id);
    if (ids.length === 0) return ids;
    this.queries.run('DELETE FROM recordings WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids));
    return ids;
  }

  markCut(id: string): void {
    this.queries.run(`UPDATE recordings SET status = 'cut' WHERE id = ?`, id);
  }

  /** Marks the recordings whose process is gone as cut. Returns whether there were any. */
  markAbandoned(isAlive: (owner: number) => boolean): boolean {
    const owners = this.queries.all<{ owner: number }>(`SELECT DISTINCT owner FROM recordings WHERE status = 'live'`);
    const gone = owners.filter(({ owner }) => !isAlive(owner));
    for (const { owner } of gone) {
      this.queries.run(`UPDATE recordings SET status = 'cut' WHERE status = 'live' AND owner = ?`, owner);
    }
    return gone.length > 0;
  }
}
