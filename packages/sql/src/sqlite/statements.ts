import { quoteName } from '../base/identifiers.js';
import type { SqliteDatabase, SqliteStatement } from './connection.js';

/** The statements that read and write the store's table. */
export type Statements = Record<
  'read' | 'insert' | 'update' | 'postpone' | 'replace' | 'page' | 'sweep',
  SqliteStatement
>;

export function prepareStatements(database: SqliteDatabase, name: string): Statements {
  const table = quoteName(name);
  return {
    read: database.prepare(`SELECT position, value, expires_at, delete_at FROM ${table} WHERE id = ?`),
    insert: database.prepare(`INSERT INTO ${table} (id, value, expires_at, delete_at) VALUES (?, ?, ?, ?)`),
    update: database.prepare(`UPDATE ${table} SET value = ?, expires_at = ? WHERE position = ?`),
    postpone: database.prepare(
      `UPDATE ${table} SET value = ?, expires_at = ?, delete_at = ? WHERE position = ?`,
    ),
    replace: database.prepare(
      `UPDATE ${table} SET value = ?, expires_at = ? WHERE position = ? AND id = ? AND value = ? AND expires_at = ?`,
    ),
    page: database.prepare(`SELECT * FROM ${table} WHERE id > ? AND id < ? ORDER BY id LIMIT ?`),
    sweep: database.prepare(
      `DELETE FROM ${table} WHERE position IN (SELECT position FROM ${table} WHERE delete_at < ? LIMIT ?)`,
    ),
  };
}
