import { setTimeout as sleep } from 'node:timers/promises'
import { leavesOf } from '../core/description.ts'
import { identifier, qualified } from '../stores/postgres/sql.ts'
import { seededRandom } from './random.ts'
import { keyColumn, type Workload } from './workload.ts'

export const COMMITS_PER_SECOND = 20
const ROWS_PER_TABLE = 500

/** Runs `work` while an application commits. Each commit adds a new word to a row of a searched table, and dates it now. */
export async function underCommits<Value>(workload: Workload, work: () => Promise<Value>): Promise<Value> {
  const updates = await updatesOf(workload)
  const { next, pick } = seededRandom()
  const done = new AbortController()
  const commit = async (): Promise<void> => {
    for (let due = performance.now(); !done.signal.aborted; due += 1000 / COMMITS_PER_SECOND) {
      await sleep(Math.max(due - performance.now(), 0))
      const { text, ids } = pick(updates)
      await workload.pool.query(text, [pick(ids), ` w${next().toString(36).slice(2, 9)}`])
    }
  }
  const [value] = await Promise.all([work().finally(() => done.abort()), commit()])
  return value
}

async function updatesOf({ pool, tables }: Workload): Promise<{ text: string; ids: string[] }[]> {
  const updates = []
  for (const { description } of tables) {
    const { table, id, title, fields, time } = description
    const { rows: plain } = await pool.query<{ name: string }>(
      `SELECT attname AS name FROM pg_attribute WHERE attrelid = $1::regclass AND atttypid = 'text'::regtype AND attgenerated = ''`,
      [qualified(table)],
    )
    const name = [...fields, title].flatMap(leavesOf).find(leaf => plain.some(own => own.name === leaf.column))?.column
    const { rows } = await pool.query<{ id: string }>(
      `SELECT ${keyColumn(id)}::text AS id FROM ${qualified(table)} LIMIT ${ROWS_PER_TABLE}`,
    )
    if (!name || name === id || rows.length === 0) continue
    const changes = [`${identifier(name)} = concat(${identifier(name)}, $2::text)`]
    if (time) changes.push(`${identifier(time)} = now()`)
    const text = `UPDATE ${qualified(table)} SET ${changes.join(', ')} WHERE ${keyColumn(id)} = $1`
    updates.push({ text, ids: rows.map(row => row.id) })
  }
  return updates
}
