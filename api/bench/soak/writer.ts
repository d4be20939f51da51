import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import type { SearchResponse } from '../../contract/answers.ts'
import { identifier } from '../../stores/postgres/sql.ts'
import { send } from './clients.ts'

export interface WriteCounts {
  'writes that the next search showed': number
  'writes that it missed in silence': number
}

/** Letters that no other request asks for, so that these rows change no other answer. */
const LETTERS = 'ᚠᚢᚦᚨᚱᚲᚷᚹᚺᚾ'
const PAUSE_MS = 50

/** Inserts, changes and deletes one session after another until `end`, and searches for each change at once. */
export async function runWriter(
  serverUrl: string,
  { url, butler, schema }: { url: string; butler: string; schema: string },
  end: number,
  counts: WriteCounts,
): Promise<void> {
  const pool = new pg.Pool({ connectionString: url, max: 1 }).on('error', () => {})
  const sessions = `${identifier(schema)}.sessions`
  const expectAfter = async (statement: string, values: string[], q: string, total: number): Promise<void> => {
    await pool.query(statement, values)
    const parameters = new URLSearchParams({ q, butlers: butler, categories: 'sessions' })
    const { status, answer } = await send(serverUrl, { path: `/api/search?${parameters}` })
    if (status !== 200 || answer.degraded.length > 0 || answer.incomplete) return
    const isShown = (answer as SearchResponse).total === total
    counts[isShown ? 'writes that the next search showed' : 'writes that it missed in silence']++
  }

  for (let round = 0; performance.now() < end; round++) {
    const [first, second] = ['ᛁ', 'ᛃ'].map(
      edge => edge + String(round).replace(/\d/g, digit => LETTERS.charAt(+digit)) + edge,
    ) as [string, string]
    try {
      // Long ago, since a message's score goes by the newest one.
      const insert = `INSERT INTO ${sessions} (prompt, started_at) VALUES ($1, '2001-01-01')`
      await expectAfter(insert, [first], first, 1)
      await expectAfter(
        `UPDATE ${sessions} SET prompt = $2 WHERE started_at = '2001-01-01' AND prompt = $1`,
        [first, second],
        second,
        1,
      )
      await expectAfter(`DELETE FROM ${sessions} WHERE started_at = '2001-01-01' AND prompt = $1`, [second], second, 0)
    } catch (error) {
      // Only a restart may stop a write.
      if (error instanceof pg.DatabaseError && !error.code?.startsWith('57')) throw error
    }
    await sleep(PAUSE_MS)
  }
  await pool.end()
}
