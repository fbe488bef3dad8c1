import type { Store } from 'headgate';
import { fields, validate, withMethods } from 'headgate/internal';
import * as v from 'valibot';
import { DEFAULT_TABLE, tableSchema } from './base/identifiers.js';
import { createStore, type SqlStoreOptions, sqlOptionSchemas } from './base/sql-store.js';
import type { SqliteDatabase } from './sqlite/connection.js';
import { schemaSql } from './sqlite/schema.js';
import { SqliteDriver } from './sqlite/sqlite-driver.js';

export type { SqliteDatabase };

/** Options of {@link sqliteStore}. */
export interface SqliteStoreOptions extends SqlStoreOptions {
  /** The name of the table. Default `'headgate'`. */
  table?: string;
}

const databaseSchema = withMethods(
  ['prepare', 'exec'],
  "an open database of better-sqlite3 or node:sqlite, such as new Database('limits.db')",
);
const optionsSchema = fields({ table: v.optional(tableSchema), ...sqlOptionSchemas });

/**
 * Keeps counters in SQLite, where they outlast a restart and are shared by the processes of one machine. It takes a
 * database of better-sqlite3 or `node:sqlite`, and creates its tables on first use.
 *
 * @example
 * rateLimit({ name: 'api', limit: 100, window: '1m' }, { store: sqliteStore(new Database('limits.db')) });
 */
export function sqliteStore(database: SqliteDatabase, options: SqliteStoreOptions = {}): Store {
  validate(databaseSchema, database, 'database', 'HEADGATE_INVALID_OPTION');
  return createStore(new SqliteDriver(database, tableOf(options)), options);
}

/**
 * Gives the SQL that creates the store's tables, for a migration. It takes the store's own options.
 *
 * @example
 * console.log(sqliteSchema({ table: 'limits' }));
 */
export function sqliteSchema(options: SqliteStoreOptions = {}): string {
  return schemaSql(tableOf(options));
}

function tableOf(options: SqliteStoreOptions): string {
  validate(optionsSchema, options, 'options', 'HEADGATE_INVALID_OPTION');
  return options.table ?? DEFAULT_TABLE;
}
