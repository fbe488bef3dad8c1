import { SCHEMA_VERSION } from '../base/driver.js';
import { quoteName } from '../base/identifiers.js';

/** Where the store's table is. */
export interface TableName {
  readonly table: string;
  readonly schema: string | undefined;
}

/** The quoted names of the store's tables and functions. */
export type Names = Record<'rows' | 'version' | 'write' | 'update' | 'lock' | 'page' | 'sweep', string>;

export function namesOf({ table, schema }: TableName): Names {
  const name = (suffix: string): string =>
    (schema === undefined ? '' : `${quoteName(schema)}.`) + quoteName(table + suffix);
  return {
    rows: name(''),
    version: name('_schema'),
    write: name('_write'),
    update: name('_update'),
    lock: name('_lock'),
    page: name('_page'),
    sweep: name('_sweep'),
  };
}

/** The database's time in whole epoch milliseconds. */
const NOW = "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint";
/** The row `t` as the functions give it. */
const ROW = 'json_build_array(t.id, t.value, t.expires_at, t.delete_at)';
/** The arguments of the function for writing, as rows. */
const GIVEN = `(
        SELECT unnest(ids) AS id, unnest(seen_values) AS seen_value, unnest(seen_expires_at) AS seen_expiry,
          unnest(new_values) AS value, unnest(new_expires_at) AS expires_at, unnest(new_delete_at) AS delete_at
      ) given`;
/** Whether the row `t` is as the process saw it. Comparing the content also notices a change that was made by hand. */
const IS_AS_SEEN = '(t.value = given.seen_value AND t.expires_at = given.seen_expiry)';

/**
 * The statements that create the store's tables and functions. Running them again changes nothing.
 *
 * The functions only read and write rows. They exist because Postgres keeps their plans, which a named statement
 * would do too but not through PgBouncer, and because they do several statements' work in one round trip. Each gives
 * JSON as text, which no type parser of the app's changes.
 *
 * Over half of each page is left free, so that one transaction can update all of its rows without touching an index.
 */
export function schemaSql(name: TableName): string {
  const names = namesOf(name);
  const { rows, version } = names;
  const define = (signature: string, body: string): string => defineFunction(signature, body, name);
  return `CREATE TABLE IF NOT EXISTS ${rows} (
  expires_at bigint NOT NULL,
  delete_at bigint NOT NULL,
  id text COLLATE "C" PRIMARY KEY,
  value text NOT NULL
) WITH (fillfactor = 45);
CREATE INDEX IF NOT EXISTS ${quoteName(`${name.table}_delete_at`)} ON ${rows} (delete_at);
CREATE TABLE IF NOT EXISTS ${version} (version integer NOT NULL);
INSERT INTO ${version} SELECT ${SCHEMA_VERSION} WHERE NOT EXISTS (SELECT FROM ${version});

-- Writes the new values to the first of the ids, which come sorted, if the time is as expected and every row is as it
-- was seen. A null stands for a row that was absent, or for a deletion time that stays. Gives the time alone if it
-- wrote them, and otherwise the time and the current rows. With check_first it compares the rows before it writes.
-- That is required if one is absent or is not to be written.
${define(
  `${names.write}(
  ids text[], seen_values text[], seen_expires_at bigint[],
  new_values text[], new_expires_at bigint[], new_delete_at bigint[],
  check_first boolean, earliest bigint, latest bigint, deadline bigint
)`,
  `DECLARE
  db_time bigint := ${NOW};
  inserted bigint;
  updated bigint;
BEGIN
  IF db_time NOT BETWEEN earliest AND latest THEN
    RAISE serialization_failure;
  END IF;
  IF check_first THEN
    PERFORM FROM ${GIVEN}
    WHERE NOT coalesce(
      (SELECT ${IS_AS_SEEN} IS TRUE FROM ${rows} t WHERE t.id = given.id),
      given.seen_value IS NULL
    ) LIMIT 1;
    IF FOUND THEN
      RAISE serialization_failure;
    END IF;
    -- Every transaction takes its rows in the order of their ids, so there is no deadlock. To keep to that order the
    -- insert also locks the rows that exist.
    IF array_position(seen_expires_at, NULL) <= cardinality(new_values) THEN
      INSERT INTO ${rows} (id, value, expires_at, delete_at)
      SELECT given.id, given.value, given.expires_at, coalesce(given.delete_at, 0) FROM ${GIVEN}
      WHERE given.value IS NOT NULL
      ON CONFLICT (id) DO UPDATE SET expires_at = 0 WHERE false;
      GET DIAGNOSTICS inserted = ROW_COUNT;
      IF inserted <> cardinality(array_positions(seen_expires_at[:cardinality(new_values)], NULL)) THEN
        RAISE serialization_failure;
      END IF;
    END IF;
  END IF;
  -- Unlike an equality, BETWEEN leaves the planner only one join, which looks up each given row in turn.
  UPDATE ${rows} t
  SET value = given.value, expires_at = given.expires_at, delete_at = coalesce(given.delete_at, t.delete_at)
  FROM ${GIVEN}
  WHERE given.value IS NOT NULL AND t.id BETWEEN given.id AND given.id AND ${IS_AS_SEEN};
  GET DIAGNOSTICS updated = ROW_COUNT;
  db_time := ${NOW};
  IF coalesce(inserted, 0) + updated <> cardinality(new_values) OR db_time > deadline THEN
    RAISE serialization_failure;
  END IF;
  RETURN '[' || db_time || ']';
EXCEPTION WHEN serialization_failure THEN
  -- Any writes have been rolled back.
  RETURN ${currentRows(rows, 'ids')};
END`,
)}

-- Does the same for one row that exists, with no arrays and no subtransaction.
${define(
  `${names.update}(
  row_id text, seen_value text, seen_expiry bigint, new_value text, new_expires_at bigint, new_delete_at bigint,
  earliest bigint, latest bigint, deadline bigint
)`,
  `DECLARE
  db_time bigint := ${NOW};
BEGIN
  IF db_time BETWEEN earliest AND latest THEN
    UPDATE ${rows} t SET value = new_value, expires_at = new_expires_at, delete_at = new_delete_at
    WHERE t.id = row_id AND t.value = seen_value AND t.expires_at = seen_expiry;
    IF FOUND THEN
      db_time := ${NOW};
      IF db_time <= deadline THEN
        RETURN '[' || db_time || ']';
      END IF;
      RAISE serialization_failure USING MESSAGE = 'The write came after its deadline.';
    END IF;
  END IF;
  RETURN ${currentRows(rows, 'ARRAY[row_id]')};
END`,
)}

-- Locks the rows until the transaction ends, and gives them. A row that is absent is created as an expired one.
${define(
  `${names.lock}(ids text[], turns bigint[])`,
  `BEGIN
  -- Advisory locks are granted in the order in which they were asked for, which the locks of a changing row are not.
  PERFORM pg_advisory_xact_lock(turn) FROM unnest(turns) AS turn;
  INSERT INTO ${rows} (id, value, expires_at, delete_at)
  SELECT given.id, '', 0, 0 FROM unnest(ids) AS given (id) ORDER BY given.id COLLATE "C"
  ON CONFLICT (id) DO UPDATE SET expires_at = 0 WHERE false;
  RETURN ${currentRows(rows, 'ids')};
END`,
)}

-- Gives the first rows between two ids.
${define(
  `${names.page}(after_id text, before_id text, most integer)`,
  `BEGIN
  RETURN (
    SELECT json_build_array(${NOW}, coalesce(json_agg(${ROW} ORDER BY t.id), '[]'))
    FROM (SELECT * FROM ${rows} r WHERE r.id > after_id AND r.id < before_id ORDER BY r.id LIMIT most) t
  );
END`,
)}

-- Deletes some rows that have expired, and gives how many. It passes over those that are locked.
${define(
  `${names.sweep}(cutoff bigint, most integer)`,
  `DECLARE
  deleted bigint;
BEGIN
  DELETE FROM ${rows} t WHERE t.id = ANY (ARRAY(
    SELECT r.id FROM ${rows} r WHERE r.delete_at < cutoff ORDER BY r.delete_at LIMIT most FOR UPDATE SKIP LOCKED
  ));
  GET DIAGNOSTICS deleted = ROW_COUNT;
  RETURN deleted;
END`,
)}
`;
}

function currentRows(rows: string, ids: string): string {
  return `(
    SELECT json_build_array(${NOW}, coalesce(json_agg(${ROW}), '[]'))
    FROM ${rows} t WHERE t.id = ANY (${ids})
  )`;
}

/**
 * A plan is made once for each connection, perhaps while the table is still empty, so the settings make it use the
 * indexes whatever the statistics say. The lock timeout keeps abandoned statements from piling up on the server.
 */
function defineFunction(signature: string, body: string, { schema }: TableName): string {
  // The body holds the table's name, which may have any quote in it.
  let tag = 'body';
  while (body.includes(`$${tag}`)) tag += '_';
  return `CREATE OR REPLACE FUNCTION ${signature} RETURNS text LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off SET lock_timeout = '1s'${
    schema === undefined ? '\nSET search_path FROM CURRENT' : ''
  }
AS $${tag}$
${body}
$${tag}$;`;
}
