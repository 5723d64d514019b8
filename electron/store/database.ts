import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync as Database } from 'node:sqlite';
import { messageOf, UserError } from '../../shared/user-error';

const FILE_NAME = 'lens.db';
/** Reading the whole database is too slow for every launch, so it is done only when this file says damage was met. */
const SUSPECT = '.suspect';
const WAIT_WHEN_BUSY = 'PRAGMA busy_timeout = 30000';
const RESULT = { busy: 5, readOnly: 8, ioError: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 };

/** Each entry takes the database from its position's version to the next. Never edit one that has been released. */
const MIGRATIONS = [
  `CREATE TABLE recordings (
     id TEXT PRIMARY KEY, kind TEXT NOT NULL, agent TEXT NOT NULL, started_at INTEGER NOT NULL,
     status TEXT NOT NULL, owner INTEGER, pinned INTEGER NOT NULL DEFAULT 0, removed_at INTEGER,
     state TEXT, error_name TEXT, summary TEXT NOT NULL, search TEXT NOT NULL DEFAULT '');
   CREATE INDEX recordings_in_order ON recordings (pinned DESC, started_at DESC, kind, removed_at, agent, state, error_name);
   CREATE INDEX recordings_live ON recordings (owner) WHERE status = 'live';
   CREATE INDEX recordings_removed ON recordings (removed_at) WHERE removed_at IS NOT NULL;
   CREATE TABLE infos (recording TEXT PRIMARY KEY REFERENCES recordings ON DELETE CASCADE, info TEXT NOT NULL);
   CREATE TABLE contexts (
     recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, context_id TEXT NOT NULL,
     PRIMARY KEY (recording, context_id)) WITHOUT ROWID;
   CREATE INDEX contexts_by_id ON contexts (context_id);
   CREATE TABLE segments (
     recording TEXT NOT NULL REFERENCES recordings ON DELETE CASCADE, position INTEGER NOT NULL,
     frames BLOB, file_offset INTEGER, size INTEGER NOT NULL, PRIMARY KEY (recording, position));
   CREATE TABLE documents (kind TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (kind, key));`,
];

/** Opens the database in `home`. A damaged one is set aside, never deleted, and `notify` says where it went. */
export function openDatabase(home: string, notify: (message: string) => void): Database {
  const path = join(home, FILE_NAME);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    try {
      return connect(path);
    } catch (error) {
      if (!isDamage(error)) throw error;
      const aside = `${path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`;
      for (const suffix of ['', '-wal', '-shm'])
        if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
      notify(`The database was damaged (${messageOf(error)}). It was moved to ${aside}, and a new one was started.`);
      return connect(path);
    }
  } catch (error) {
    throw explainStorageError(error, home);
  }
}

export function inTransaction<Result>(database: Database, work: () => Result): Result {
  if (database.isTransaction) return work();
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    // On a full disk, SQLite has already rolled back.
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

/** Gives freed pages back to the disk, and empties the log, which would keep deleted data until the program ends. */
export function shrink(database: Database): void {
  database.exec('PRAGMA incremental_vacuum');
  // While another process is busy, the log is left for the next time.
  database.exec('PRAGMA busy_timeout = 0');
  try {
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } finally {
    database.exec(WAIT_WHEN_BUSY);
  }
}

/** Gives a failure of the disk or the database a sentence, and leaves other errors as they are. */
export function explainStorageError(error: unknown, home: string): unknown {
  if (error instanceof UserError) return error;
  const cause = `${(error as { code?: string }).code} ${messageOf(error)}`;
  const explain = (sentence: string): UserError => new UserError(sentence, 'storage');
  if (/ENOSPC|EDQUOT|EFBIG/.test(cause) || failedWith(error, 'full', 'ioError')) {
    return explain(`The disk that holds ${home} is full or failing, so nothing more can be recorded.`);
  }
  if (/EROFS|EACCES|EPERM|EEXIST|ENOTDIR/.test(cause) || failedWith(error, 'readOnly', 'cannotOpen')) {
    return explain(`The data folder ${home} cannot be written to. Check its permissions, or set A2A_LENS_HOME.`);
  }
  if (failedWith(error, 'busy')) return explain(`Another program has kept the database in ${home} locked too long.`);
  if (!isDamage(error)) return error;
  writeFileSync(join(home, FILE_NAME + SUSPECT), '');
  return explain(`The database in ${home} is damaged. The next launch will set it aside and start a new one.`);
}

function failedWith(error: unknown, ...results: (keyof typeof RESULT)[]): boolean {
  // The low byte of an extended result code is its primary one.
  const { errcode = 0 } = error as { errcode?: number };
  return results.some((result) => RESULT[result] === (errcode & 0xff));
}

function isDamage(error: unknown): boolean {
  return failedWith(error, 'corrupt', 'notADatabase');
}

function connect(path: string): Database {
  const database = new Database(path);
  try {
    database.exec(
      `${WAIT_WHEN_BUSY}; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST`,
    );
    if (versionOf(database, path) < MIGRATIONS.length) migrate(database, path);
    database.prepare('SELECT id FROM recordings LIMIT 1').all();
    if (existsSync(path + SUSPECT)) checkWhole(database, path);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function checkWhole(database: Database, path: string): void {
  rmSync(path + SUSPECT, { force: true });
  const { quick_check: verdict } = database.prepare('PRAGMA quick_check(1)').get() as { quick_check: string };
  if (verdict !== 'ok') throw Object.assign(new Error('it failed its integrity check'), { errcode: RESULT.corrupt });
}

function versionOf(database: Database, path: string): number {
  const { user_version: version } = database.prepare('PRAGMA user_version').get() as { user_version: number };
  if (version <= MIGRATIONS.length) return version;
  throw new UserError(`${path} was written by a newer A2A Lens. Update this one, or set A2A_LENS_HOME.`, 'storage');
}

function migrate(database: Database, path: string): void {
  database.exec('PRAGMA auto_vacuum = INCREMENTAL');
  switchToWal(database);
  inTransaction(database, () => {
    // Another process may have got here first.
    for (const step of MIGRATIONS.slice(versionOf(database, path))) database.exec(step);
    database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}

// SQLite does not apply the busy timeout to this switch, which two first launches at once can both attempt.
function switchToWal(database: Database): void {
  for (let tries = 1; ; tries++) {
    try {
      return void database.exec('PRAGMA journal_mode = WAL');
    } catch (error) {
      if (tries === 200 || !failedWith(error, 'busy')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}
