// Message search on a SQLite file of Saiki's, beside reading and matching every message.
import { join } from 'node:path'
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite'
import { qualified } from '../stores/postgres/sql.ts'
import { percentile, timed } from './measure.ts'
import { MOST_MATCHES } from './messages.ts'
import { buildIndexes, product } from './product.ts'
import type { QuerySets } from './queries.ts'
import { figure } from './report.ts'
import { type Defer, scratchFolder, settingsFile, textColumns, type Workload } from './workload.ts'

const MESSAGES = 100_000
const PER_SESSION = 20
/** Reading everything is slow and steady, so it is given one query in so many. */
const PLAIN_EVERY = 4
const COMMITS = 20

export async function saikiFile(workload: Workload, sets: QuerySets, defer: Defer): Promise<string[][]> {
  const texts = await messageTexts(workload)
  if (texts.length === 0) return []
  const path = join(scratchFolder(defer), 'dexto.db')
  const file = new DatabaseSync(path)
  defer(() => file.close())
  const addMessage = createStore(file)
  file.exec('BEGIN')
  for (let place = 0; place < MESSAGES; place++) addMessage(place, texts[place % texts.length] ?? '')
  file.exec('COMMIT')

  const config = {
    config: settingsFile({ sources: [{ preset: 'saiki', url: `sqlite:${path}` }] }, defer),
    env: { BUTLER_SEARCH_INDEX_DIR: scratchFolder(defer) },
  }
  const built = await buildIndexes({ config })
  const server = await product('SQLite', { config }, defer)
  const ask = async (q: string): Promise<number> => (await server.search({ q }, '/messages')).total
  for (const queries of Object.values(sets.warmUp)) for (const q of queries.slice(0, 5)) await ask(q)
  server.givenUp.length = 0

  const times: Record<'ours' | 'few' | 'plain' | 'afterCommit', number[]> = {
    ours: [],
    few: [],
    plain: [],
    afterCommit: [],
  }
  for (const [place, q] of Object.values(sets.measured).flat().entries()) {
    let total = 0
    const time = await timed(async () => (total = await ask(q)))
    times.ours.push(time)
    if (total < MOST_MATCHES) times.few.push(time)
    if (place % PLAIN_EVERY === 0) times.plain.push(await timed(async () => readAndMatch(file, q)))
  }
  for (let place = MESSAGES; place < MESSAGES + COMMITS; place++) {
    addMessage(place, `parcel ${place}`)
    times.afterCommit.push(await timed(() => ask(`parcel ${place}`)))
  }
  const both = (own: number[]): string => [0.5, 0.95].map(share => figure(percentile(own, share))).join(' / ')
  const gain = (own: number[]): string => figure(percentile(times.plain, 0.95) / percentile(own, 0.95), '×')
  return [
    ['p50 / p95 in ms, for reading and matching every message', both(times.plain)],
    [`ours for all ${times.ours.length} queries, and the gain in p95`, `${both(times.ours)}, ${gain(times.ours)}`],
    [`ours for the ${times.few.length} with under 1,000 matches`, `${both(times.few)}, ${gain(times.few)}`],
    ['p50 / p95 in ms, for the first search after a commit', both(times.afterCommit)],
    ['build', `${figure(built?.seconds, ' s')}, ${figure((built?.bytes ?? 0) / 1e6, ' MB')}`],
    ['answers that were not whole', server.givenUp.join('; ') || 'none'],
  ]
}

async function messageTexts({ pool, tables }: Workload): Promise<string[]> {
  const conversations = tables.map(({ description }) => description).filter(({ conversation }) => conversation)
  const answers = await Promise.all(
    conversations.map(description =>
      pool.query<{ text: string }>(
        `SELECT text FROM ${qualified(description.table)}, LATERAL (VALUES ${textColumns(description).join(', ')}) AS message(text)
         WHERE text <> '' LIMIT ${Math.ceil(MESSAGES / conversations.length)}`,
      ),
    ),
  )
  return answers.flatMap(({ rows }) => rows.map(({ text }) => text))
}

/** Gives a function that adds a message, a minute after the one before. */
function createStore(file: DatabaseSyncInstance): (place: number, text: string) => void {
  file.exec(`
    PRAGMA journal_mode = WAL;
    CREATE TABLE kv_store (key text PRIMARY KEY, value text NOT NULL, created_at integer, updated_at integer);
    CREATE TABLE list_store (key text, value text, sequence integer, created_at integer, PRIMARY KEY (key, sequence))`)
  const putSession = file.prepare('INSERT OR REPLACE INTO kv_store (key, value) VALUES (?, ?)')
  const putMessage = file.prepare('INSERT INTO list_store VALUES (?, ?, ?, ?)')
  return (place, text) => {
    const [id, before] = [Math.floor(place / PER_SESSION), place % PER_SESSION]
    const time = Date.UTC(2025, 0, 1, 0, place)
    const session = { id, createdAt: time - before * 60_000, lastActivity: time, messageCount: before + 1 }
    const message =
      place % 2 ? { role: 'assistant', content: text } : { role: 'user', content: [{ type: 'text', text }] }
    putSession.run(`session:${id}`, JSON.stringify(session))
    putMessage.run(`messages:${id}`, JSON.stringify(message), before + 1, time / 1000)
  }
}

/** Less than Saiki does: it counts the matches, and neither sorts them nor cuts excerpts. */
function readAndMatch(file: DatabaseSyncInstance, query: string): number {
  const wanted = query.toLowerCase()
  const history = file.prepare('SELECT value FROM list_store WHERE key = ? ORDER BY sequence')
  let total = 0
  for (const { key } of file.prepare(`SELECT key FROM kv_store WHERE key LIKE 'session:%'`).all()) {
    for (const { value } of history.all(key.replace('session:', 'messages:'))) {
      const { content }: { content: string | { text: string }[] } = JSON.parse(value)
      const text = typeof content === 'string' ? content : content.map(part => part.text).join(' ')
      if (text.toLowerCase().includes(wanted)) total++
    }
  }
  return total
}
