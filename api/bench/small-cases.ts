// Searches just after a start, each case on a database of its own.
import { setTimeout as sleep } from 'node:timers/promises'
import { generate } from './generate.ts'
import { buildIndexes, type Product, product } from './product.ts'
import { figure } from './report.ts'
import { createWorkload, type Defer, settingsFile } from './workload.ts'

export const AFTER_START_HEADER = ['Just after a start', 'First answer', 'First complete answer', 'Its results']

const SOURCES = 300
const ASK_AGAIN_MS = 100
const GIVE_UP_MS = 60_000
/** So many generated rows put 10,000 into each table of sessions. */
const ROWS_FOR_10_000 = 55_555

/** The very first search of a server that has no index. */
export async function firstTypo(url: string, defer: Defer): Promise<string[][]> {
  const source = { category: 'sessions', table: 'general.sessions', id: 'id', title: 'prompt', fields: ['result'] }
  const workload = await createWorkload(
    url,
    { config: settingsFile({ sources: [source] }, defer) },
    defer,
    async client => {
      await generate(client, ROWS_FOR_10_000)
      await client.query(`INSERT INTO general.sessions (prompt) VALUES ('a walnut sideboard')`)
    },
  )
  const server = await product('first typo', workload, defer)
  return [['a typo on 10,000 rows with no files', ...(await outcome(server, 'sidebaord'))]]
}

export async function manySources(url: string, defer: Defer): Promise<string[][]> {
  const names = Array.from({ length: SOURCES }, (_, place) => `table_${place}`)
  const sources = names.map(table => ({ category: table, table, id: 'id', title: 'title' }))
  const workload = await createWorkload(url, { config: settingsFile({ sources }, defer) }, defer, async client => {
    for (const name of names) {
      await client.query(`CREATE TABLE ${name} (id int PRIMARY KEY, title text);
        INSERT INTO ${name} SELECT n, 'walnut sideboard ' || n FROM generate_series(1, 20) AS n`)
    }
  })
  const rows: string[][] = []
  for (const how of ['no files', 'with files']) {
    if (how === 'with files') await buildIndexes(workload)
    const server = await product(how, workload, defer)
    rows.push([`${SOURCES} small sources, ${how}`, ...(await outcome(server, 'walnut'))])
    await workload.pool.query(`UPDATE ${names[0]} SET title = title`)
    rows.push(['then a typo, after a commit', ...(await outcome(server, 'sidebaord'))])
  }
  return rows
}

async function outcome(server: Product, q: string): Promise<string[]> {
  const started = performance.now()
  const elapsed = (): string => figure(performance.now() - started, ' ms')
  let first: string | undefined
  for (; performance.now() < started + GIVE_UP_MS; await sleep(ASK_AGAIN_MS)) {
    const { degraded, incomplete, total } = await server.search({ q, match: 'smart' })
    first ??= elapsed()
    if (degraded.length === 0 && !incomplete) return [first, elapsed(), String(total)]
  }
  return [first ?? '', 'none', '']
}
