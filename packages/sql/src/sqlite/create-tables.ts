import { assertSchemaVersion } from '../base/driver.js';
import { messageOf } from '../base/errors.js';
import { quoteName } from '../base/identifiers.js';
import type { Connection, SqliteDatabase } from './connection.js';
import { schemaSql, versionTableOf } from './schema.js';

/** A commit writes whole pages and a counter takes about 100 bytes, so SQLite's 4,096 would be mostly waste. */
const PAGE_BYTES = 1024;

/** Creates whatever is missing of the store's tables, unless they have another version. */
export function ensureTables(database: SqliteDatabase, connection: Connection, table: string): void {
  if (connection.withoutWaiting(() => inspect(database, table)) === 'complete') return;
  connection.write(() => {
    try {
      database.exec(schemaSql(table));
    } catch (error) {
      throw new Error(`The table ${quoteName(table)} could not be created (${messageOf(error)}).`);
    }
  });
}

/** Finds out whether the tables are there, and sets up a file that has none at all. */
function inspect(database: SqliteDatabase, table: string): 'complete' | 'incomplete' {
  const rows = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  const tables = rows.map((row) => (row as { name: string }).name);
  // These are properties of the file, so a file that the app uses for other things keeps its own.
  if (tables.length === 0) database.exec(`PRAGMA page_size = ${PAGE_BYTES}; PRAGMA journal_mode = WAL`);
  const versionTable = versionTableOf(table);
  if (!tables.includes(versionTable)) return 'incomplete';
  const found = database
    .prepare(`SELECT version FROM ${quoteName(versionTable)} ORDER BY version DESC`)
    .get();
  // A dump of the schema alone leaves the version's table without its row.
  if (!found) return 'incomplete';
  assertSchemaVersion(quoteName(table), (found as { version: unknown }).version);
  return tables.includes(table) ? 'complete' : 'incomplete';
}
