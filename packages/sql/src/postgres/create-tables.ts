import { NotAppliedError } from 'headgate/store';
import { assertSchemaVersion, TryAgainError } from '../base/driver.js';
import { messageOf } from '../base/errors.js';
import type { Connection } from './connection.js';
import { type Names, namesOf, schemaSql, type TableName } from './schema.js';
import { advisoryLockOf } from './statements.js';

/** A process that stalls while it creates the tables holds up the others for this long at most. */
const MAX_IDLE_MS = 5000;

/** Gives the schema that has the table, or else the one in which it would be created. */
const FIND_SCHEMA = `SELECT coalesce(
  (SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass($1)),
  current_schema()
)::text AS reply`;

const HAS_TABLE = 'SELECT (to_regclass($1) IS NOT NULL)::text AS reply';
const HAS_TABLE_AND_FUNCTIONS = `SELECT (
  to_regclass($1) IS NOT NULL AND (SELECT bool_and(to_regproc(name) IS NOT NULL) FROM unnest($2::text[]) AS name)
)::text AS reply`;

/**
 * Creates whatever is missing of the store's tables and functions, unless they have another version. Gives the table's
 * name with its schema, so that the store keeps to one table even if the app changes the `search_path` of the pool's
 * connections.
 */
export async function ensureTables(connection: Connection, given: TableName): Promise<TableName> {
  const schema = given.schema ?? (await connection.query(FIND_SCHEMA, [namesOf(given).rows])) ?? undefined;
  const name = { table: given.table, schema };
  const names = namesOf(name);
  if (await isComplete(connection, names)) return name;
  try {
    await createTables(connection, name);
  } catch (error) {
    if (error instanceof TryAgainError) throw error;
    // A process with another role may have created them meanwhile.
    if (!(await isComplete(connection, names))) throw cannotCreate(names.rows, error);
  }
  return name;
}

/** A dump of some tables leaves out the functions, and a dump of the schema alone leaves out the version's row. */
async function isComplete(connection: Connection, { rows, version, ...functions }: Names): Promise<boolean> {
  if ((await connection.query(HAS_TABLE, [version])) !== 'true') return false;
  const found = await connection.query(`SELECT max(version)::text AS reply FROM ${version}`);
  if (!found) return false;
  assertSchemaVersion(rows, found);
  return (await connection.query(HAS_TABLE_AND_FUNCTIONS, [rows, Object.values(functions)])) === 'true';
}

/** `IF NOT EXISTS` fails when two transactions create a table at once, so they take turns under an advisory lock. */
async function createTables(connection: Connection, name: TableName): Promise<void> {
  const lock = advisoryLockOf(namesOf(name).rows);
  const locking = `SET LOCAL lock_timeout = '1s'; SELECT pg_advisory_xact_lock('${lock}'::bigint)`;
  await connection.inTransaction(locking, MAX_IDLE_MS, () => schemaSql(name));
}

function cannotCreate(table: string, error: unknown): NotAppliedError {
  return new NotAppliedError(
    'unsent',
    `The table ${table} could not be created (${messageOf(error)}). postgresSchema() gives the SQL to run by hand.`,
  );
}
