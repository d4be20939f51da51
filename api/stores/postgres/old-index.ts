// An earlier release kept its index in the database: a schema of `_v1` functions, and indexes on the searched tables.
// Nothing uses them now, and they slow the application's writes. Removing them is the only write that this program makes.
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { TableName } from '../../core/description.ts'
import { connect, type Connection } from './connect.ts'
import type { Database } from './database.ts'
import { qualified } from './sql.ts'

const SCHEMA = 'butler_search'
const FUNCTIONS = ['terms', 'stems', 'text_of', 'shown_text_of', 'folded_words', 'without_secrets'].map(
  name => `${name}_v1`,
)
const OWN_FUNCTIONS = `
  SELECT p.oid, proname FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = pronamespace
  WHERE nspname = '${SCHEMA}' AND proname = ANY('{${FUNCTIONS.join()}}')`

export const HAS_OLD_INDEX = `EXISTS (${OWN_FUNCTIONS})`

// A partition's index goes with its parent's. PostgreSQL names the copies that it makes for CREATE TABLE LIKE.
const OBJECTS = `
  WITH own AS (${OWN_FUNCTIONS})
  SELECT (SELECT json_agg(proname ORDER BY proname) FROM own) AS functions, (
    SELECT json_agg(json_build_object('schema', nspname, 'name', relname, 'isPartitioned', relkind = 'I') ORDER BY nspname, relname)
    FROM pg_catalog.pg_class x JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('i', 'I') AND NOT relispartition AND (relname ~ '^${SCHEMA}_.*_[0-9a-f]{12}(_ccnew|_ccold)?$' OR x.oid IN (
      SELECT objid FROM pg_catalog.pg_depend WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_proc'::regclass AND refobjid IN (SELECT oid FROM own)))
  ) AS indexes`

const CONNECT_TIMEOUT_MS = 10_000
const LOCK_TRIES = 60
const TRY_AGAIN_MS = 500
const LOCK_NOT_AVAILABLE = '55P03'

/** The statements that remove them, in order. None if there are none. */
export async function oldIndexRemoval(database: Database): Promise<string[]> {
  type Objects = { functions: string[] | null; indexes: (TableName & { isPartitioned: boolean })[] | null }
  const [{ functions, indexes } = { functions: null, indexes: null }] = await database.read<Objects>({ text: OBJECTS })
  const drops = (indexes ?? []).map(
    index => `DROP INDEX ${index.isPartitioned ? '' : 'CONCURRENTLY '}IF EXISTS ${qualified(index)};`,
  )
  if (!functions) return drops
  // Without CASCADE, so that nothing of anybody else's goes with them.
  return [
    ...drops,
    `DROP TABLE IF EXISTS ${SCHEMA}.word_lists_v1;`,
    `DROP FUNCTION ${functions.map(name => `${SCHEMA}.${name}`).join(', ')};`,
    `DROP SCHEMA ${SCHEMA};`,
  ]
}

/** Runs them until one is refused. Resolves to those that are left, and why. */
export async function removeOldIndex(
  connection: Connection,
  statements: string[],
): Promise<{ left: string[]; cause?: string }> {
  const { client } = await connect(connection, CONNECT_TIMEOUT_MS)
  const left = [...statements]
  try {
    for (const statement of statements) {
      await runWithoutBlocking(client, statement)
      left.shift()
    }
    return { left }
  } catch (error) {
    if (error instanceof pg.DatabaseError) return { left, cause: error.message }
    throw error
  } finally {
    await client.end()
  }
}

/** Writers would queue behind a statement that waits for its lock, so one that needs a lock gives up soon and tries again. */
async function runWithoutBlocking(client: pg.Client, statement: string): Promise<void> {
  const text = statement.includes('CONCURRENTLY') ? statement : `SET LOCAL lock_timeout = 100; ${statement}`
  for (let tries = 1; ; tries++) {
    try {
      return void (await client.query(text))
    } catch (error) {
      if (!(error instanceof pg.DatabaseError) || error.code !== LOCK_NOT_AVAILABLE || tries === LOCK_TRIES) throw error
      await sleep(TRY_AGAIN_MS)
    }
  }
}
