import type { CachedRow } from '../base/row-cache.js';
import type { Names } from './schema.js';

/** A row with the number that each write changes. */
export interface VersionedRow extends CachedRow {
  readonly version: number;
}

/** A statement with its parameters. Keys and values are only ever parameters. */
export type Statement = readonly [text: string, values: readonly unknown[]];

/** A write is refused unless it begins between the first two times, and ends by the third. */
export type Times = readonly [earliest: number, latest: number, deadline: number];

/**
 * Writes rows on condition that of the rows with these `ids`, just those in `seen` exist, in those versions. `step` is
 * what has been added to the version of each written row.
 */
export function writeStatement(
  names: Names,
  ids: readonly string[],
  seen: readonly VersionedRow[],
  written: readonly VersionedRow[],
  step: number,
  times: Times,
): Statement {
  if (ids.length === 1 && seen.length === 1 && written.length === 1) {
    const { id, value, expiresAt, deleteAt, version } = written[0] as VersionedRow;
    return [
      `SELECT ${names.update}($1, $2, $3, $4, $5, $6, $7, $8, $9) AS reply`,
      [id, value, expiresAt, deleteAt, version, (seen[0] as VersionedRow).version, ...times],
    ];
  }
  const versions = new Map(seen.map(({ id, version }) => [id, version]));
  return [
    `SELECT ${names.write}($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) AS reply`,
    [
      arrayOf(ids),
      arrayOf(ids.map((id) => versions.get(id) ?? null)),
      arrayOf(written.map(({ id }) => id)),
      arrayOf(written.map(({ value }) => value)),
      arrayOf(written.map(({ expiresAt }) => expiresAt)),
      arrayOf(written.map(({ deleteAt }) => deleteAt)),
      arrayOf(written.map(({ version }) => version)),
      step,
      ...times,
    ],
  ];
}

export function lockStatement(names: Names, ids: readonly string[]): Statement {
  return [`SELECT ${names.lock}($1) AS reply`, [arrayOf(ids)]];
}

export function pageStatement(names: Names, after: string, before: string, limit: number): Statement {
  return [`SELECT ${names.page}($1, $2, $3) AS reply`, [after, before, limit]];
}

export function sweepStatement(names: Names, now: number, limit: number): Statement {
  return [`SELECT ${names.sweep}($1, $2) AS reply`, [now, limit]];
}

/**
 * Also makes Postgres end the transaction if no statement follows within `idleMs`. That frees its locks when this
 * process stalls or is cut off.
 */
export function withIdleLimit([text, values]: Statement, idleMs: number): Statement {
  const limit = `set_config('idle_in_transaction_session_timeout', $${values.length + 1}, true)`;
  return [`${text}, ${limit}`, [...values, idleMs]];
}

/**
 * Writes an array in Postgres's text form. For numbers, nulls and printable ASCII that is JSON in braces, which is
 * several times faster to write than pg's own conversion.
 */
function arrayOf(items: readonly (string | number | null)[]): string {
  return `{${JSON.stringify(items).slice(1, -1)}}`;
}
