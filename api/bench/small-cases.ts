// Two cases that must fit in the deadline, each on a database of its own.
import type { SearchResponse } from '../contract/answers.ts'
import { generate } from './generate.ts'
import { timed } from './measure.ts'
import { buildIndexes, type Product, product } from './product.ts'
import { figure } from './report.ts'
import { createWorkload, type Defer, settingsFile } from './workload.ts'

const SOURCES = 300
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
  return [['a first typo on 10,000 rows with no index', await outcome(server, 'sidebaord')]]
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
  for (const how of ['scanned', 'indexed']) {
    if (how === 'indexed') await buildIndexes(workload)
    const server = await product(how, workload, defer)
    rows.push([`${SOURCES} small sources, ${how}: the first search`, await outcome(server, 'walnut')])
    await workload.pool.query(`UPDATE ${names[0]} SET title = title`)
    rows.push(['then a typo, after a commit', await outcome(server, 'sidebaord')])
  }
  return rows
}

async function outcome(server: Product, q: string): Promise<string> {
  let answer: SearchResponse | undefined
  const milliseconds = await timed(async () => (answer = await server.search({ q, match: 'smart' })))
  const isWhole = answer?.degraded.length === 0 && !answer.incomplete
  return `${figure(milliseconds, ' ms')}, ${answer?.total} results${isWhole ? '' : ', not whole'}`
}
