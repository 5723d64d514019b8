import type Libsql from 'libsql';
import { asBuffer } from '../system/buffers';
import type { Database } from './database';

type Value = string | number | null | Uint8Array;

/** Runs SQL through statements that are prepared once. */
export class Queries {
  private readonly statements = new Map<string, Libsql.Statement>();

  constructor(readonly database: Database) {}

  run(sql: string, ...values: Value[]): void {
    // Always as one array: libsql aborts the process when a lone Buffer is bound.
    this.prepared(sql).run(values.map(toBindable));
  }

  /** Blobs come back as ArrayBuffer. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(values.map(toBindable)) as Row[];
  }

  one<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  private prepared(sql: string): Libsql.Statement {
    return this.statements.getOrInsertComputed(sql, () => this.database.prepare(sql));
  }
}

function toBindable(value: Value): Value {
  if (value instanceof Uint8Array) return asBuffer(value);
  // libsql aborts the process when it reads back text that it cannot decode, and cuts text at a NUL.
  return typeof value === 'string' ? value.toWellFormed().replaceAll('\0', '\uFFFD') : value;
}
