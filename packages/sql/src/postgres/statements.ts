import { hash } from 'node:crypto';
import type { Row, RowWrite } from '../base/driver.js';
import type { Names } from './schema.js';

/** A call of one of the store's functions. Its arguments are printable ASCII. */
export type Statement = readonly [name: string, values: readonly (string | number | boolean)[]];

/** A write is refused unless it begins between the first two times, and ends by the third. */
export type Times = readonly [earliest: number, latest: number, deadline: number];

type Column = (string | number | null)[];
type Columns = [Column, Column, Column, Column, Column, Column];

/** The placeholders of a call, by its number of arguments. */
const placeholders: string[] = [];

/**
 * Writes rows on condition that of the rows with these `ids`, just those in `seen` exist, unchanged. If that is in
 * doubt the database checks it before it writes, since a write that is rolled back costs far more than a read.
 */
export function writeStatement(
  names: Names,
  ids: readonly string[],
  seen: readonly Row[],
  writes: readonly RowWrite[],
  times: Times,
  isInDoubt: boolean,
): Statement {
  const only = ids.length === 1 ? writes[0] : undefined;
  if (only?.previous !== undefined) {
    const { id, previous, value, expiresAt, deleteAt } = only;
    return [names.update, [id, previous.value, previous.expiresAt, value, expiresAt, deleteAt, ...times]];
  }
  const columns: Columns = [[], [], [], [], [], []];
  const [orderedIds, seenValues, seenExpiries, values, expiries, deletions] = columns;
  const addSeen = (id: string, row: Row | undefined): void => {
    orderedIds.push(id);
    seenValues.push(row?.value ?? null);
    seenExpiries.push(row?.expiresAt ?? null);
  };
  for (const { id, previous, value, expiresAt, deleteAt } of writes.toSorted(byId)) {
    addSeen(id, previous);
    values.push(value);
    expiries.push(expiresAt);
    deletions.push(deleteAt === previous?.deleteAt ? null : deleteAt);
  }
  const hasUnwrittenRows = writes.length < ids.length;
  if (hasUnwrittenRows) {
    const written = new Set(orderedIds);
    const seenById = new Map(seen.map((row) => [row.id, row]));
    for (const id of ids) if (!written.has(id)) addSeen(id, seenById.get(id));
  }
  const checksFirst = isInDoubt || hasUnwrittenRows || seenValues.includes(null);
  return [names.write, [...columns.map(arrayOf), checksFirst, ...times]];
}

/** For ASCII this is the order of Postgres's "C" collation. */
function byId(a: Row, b: Row): number {
  return a.id < b.id ? -1 : 1;
}

/** Locks the rows with these `ids`, after waiting its turn for each of those that are `contested`. */
export function lockStatement(names: Names, ids: readonly string[], contested: readonly string[]): Statement {
  const turns = contested.map((id) => advisoryLockOf(`${names.rows} ${id}`)).sort();
  return [names.lock, [arrayOf(ids), arrayOf(turns)]];
}

/** The number of the advisory lock that stands for a name. */
export function advisoryLockOf(name: string): string {
  return String(hash('sha256', name, 'buffer').readBigInt64BE());
}

export function pageStatement(names: Names, after: string, before: string, limit: number): Statement {
  return [names.page, [after, before, limit]];
}

export function sweepStatement(names: Names, now: number, limit: number): Statement {
  return [names.sweep, [now, limit]];
}

/** Gives the statement's SQL and its parameters. */
export function withParameters([name, values]: Statement): [text: string, values: readonly unknown[]] {
  placeholders[values.length] ??= values.map((_, at) => `$${at + 1}`).join(', ');
  return [`SELECT ${name}(${placeholders[values.length]}) AS reply`, values];
}

/**
 * Gives the statement's SQL with quoted arguments. Only a statement without parameters can share a round trip with
 * `BEGIN` or `COMMIT`. An `E` string whose quotes and backslashes are doubled means the same under every setting.
 */
export function withLiterals([name, values]: Statement): string {
  const literals = values.map((value) => `E'${String(value).replace(/['\\]/g, '$&$&')}'`);
  return `SELECT ${name}(${literals.join(', ')}) AS reply`;
}

/**
 * Writes an array in Postgres's text form. For numbers, nulls and printable ASCII that is JSON in braces, which is
 * several times faster to write than pg's own conversion.
 */
function arrayOf(items: Readonly<Column>): string {
  return `{${JSON.stringify(items).slice(1, -1)}}`;
}
