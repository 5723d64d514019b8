import type { DatabaseSync, StatementSync } from 'node:sqlite';

type Value = string | number | null | Uint8Array;

/** Runs SQL through statements that are prepared once. */
export class Queries {
  private readonly statements = new Map<string, StatementSync>();

  constructor(readonly database: DatabaseSync) {}

  run(sql: string, ...values: Value[]): void {
    this.prepared(sql).run(...values.map(toBindable));
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(...values.map(toBindable)) as Row[];
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.prepared(sql).get(...values.map(toBindable)) as Row | undefined;
  }

  private prepared(sql: string): StatementSync {
    return this.statements.getOrInsertComputed(sql, () => this.database.prepare(sql));
  }
}

/** SQLite's text functions stop at a NUL, and so does reading in Electron 41. */
function toBindable(value: Value): Value {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}
