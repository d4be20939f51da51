import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { qualified } from '../stores/postgres/sql.ts'
import { freePort } from './local-server.ts'
import { type Contestant, requestJson, timed } from './measure.ts'
import { keyColumn, type Defer, textColumns, type Workload } from './workload.ts'

const BATCH = 10_000

interface Meilisearch {
  call<Body>(path: string, body?: unknown): Promise<Body>
  add(index: string, documents: object[], primaryKey: string): Promise<void>
  /** Waits until all that was added can be found. */
  settle(): Promise<void>
}

/** An empty one with its default settings, if it is on the PATH. */
export async function startMeilisearch(defer: Defer): Promise<Meilisearch | undefined> {
  if (spawnSync('meilisearch', ['--version']).error) return undefined
  const cwd = mkdtempSync(join(tmpdir(), 'butler-search-meilisearch-'))
  const address = `127.0.0.1:${await freePort()}`
  const child = spawn('meilisearch', ['--no-analytics', '--http-addr', address, '--log-level', 'ERROR'], {
    cwd,
    stdio: 'ignore',
  })
  const exited = once(child, 'exit')
  defer(async () => {
    child.kill()
    await exited
    rmSync(cwd, { recursive: true })
  })
  const call = <Body>(path: string, body?: unknown): Promise<Body> => requestJson(`http://${address}${path}`, body)
  const tasks = async (statuses: string): Promise<number> =>
    (await call<{ results: unknown[] }>(`/tasks?statuses=${statuses}`)).results.length
  while (child.exitCode === null && !(await call('/health').catch(() => false))) await sleep(100)
  return {
    call,
    async add(index, documents, primaryKey) {
      for (let start = 0; start < documents.length; start += BATCH) {
        await call(`/indexes/${index}/documents?primaryKey=${primaryKey}`, documents.slice(start, start + BATCH))
      }
    },
    async settle() {
      while ((await tasks('enqueued,processing')) > 0) await sleep(200)
      if ((await tasks('failed')) > 0) throw new Error('Meilisearch failed to index the rows')
    },
  }
}

/** Meilisearch with an index per category, asked as the palette would ask. */
export async function meilisearch({ pool, tables }: Workload, defer: Defer): Promise<Contestant | undefined> {
  const server = await startMeilisearch(defer)
  if (!server) return undefined
  const { call, add, settle } = server

  let count = 0
  const milliseconds = await timed(async () => {
    for (const { category, description: table } of tables) {
      const [title, ...body] = textColumns(table)
      const children = (table.children ?? [])
        .filter(child => !child.through)
        .map(
          child => `(
        SELECT string_agg(concat_ws(' ', ${textColumns(child).join(', ')}), ' ') FROM ${qualified(child.table)}
        WHERE ${keyColumn(child.parent)} = parent.${keyColumn(table.id)})`,
        )
      const { rows } = await pool.query<object>(`SELECT ${title} AS title,
        concat_ws(' ', ${[`''`, ...body, ...children].join(', ')}) AS body FROM ${qualified(table.table)} AS parent`)
      await add(
        Buffer.from(category).toString('hex'),
        rows.map(row => ({ id: count++, ...row })),
        'id',
      )
    }
    await settle()
  })

  const categories = [...new Set(tables.map(({ category }) => Buffer.from(category).toString('hex')))]
  const shown = {
    limit: 5,
    attributesToRetrieve: ['id', 'title'],
    attributesToCrop: ['body'],
    attributesToHighlight: ['title', 'body'],
  }
  return {
    name: 'Meilisearch',
    prepared: { seconds: milliseconds / 1000, bytes: (await call<{ databaseSize: number }>('/stats')).databaseSize },
    ask: q => call('/multi-search', { queries: categories.map(indexUid => ({ indexUid, q, ...shown })) }),
  }
}
