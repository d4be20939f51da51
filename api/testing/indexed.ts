import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { serverPrograms } from '../bench/local-server.ts'
import { startApi } from './api.ts'
import { like, runCommand } from './command.ts'
import { createDatabase } from './database.ts'
import { startRelay } from './relay.ts'

export const THINGS = 'things (id serial, title text, body text, at timestamptz DEFAULT now())'
export const FIRST_THING = `INSERT INTO things (title, body) VALUES ('first', 'a needle')`

/** `more` goes at the end of the source, and `top` before it. */
export const thingsSettings = (more = '', top = 'timeout_ms = 30000') =>
  `${top}\n[[sources]]\ncategory = "things"\ntable = "things"\nid = "id"\ntitle = "title"\nfields = ["body"]\ntime = "at"\n${more}`

/** Only a table with no index is asked this. */
export const SCAN = ' ILIKE ANY('

/** The API on `things`, through a relay that shows whether a search used the index. */
export async function startWatched(url, { settings = thingsSettings(), beside, ...options } = {}) {
  // Files go by their database's address, so an API `beside` another shares its relay too.
  const relay = beside?.relay ?? (await startRelay(url))
  const api = startApi({ url: relay.url, settings, indexDir: beside?.indexDir, ...options })
  const look = async (q, parameters) => {
    relay.sent = ''
    const titles = await api.titles('things', q, { limit: 100, ...parameters })
    return { titles, by: relay.sent.includes(SCAN) ? 'scan' : 'index' }
  }
  return {
    ...api,
    relay,
    look,
    /** The very next search has these titles, and from the index. */
    shows: async (q, titles, parameters) => expect(await look(q, parameters)).toEqual({ titles, by: 'index' }),
    /** The very next search has these titles, and soon the index gives them again. */
    async recovers(q, titles) {
      expect((await look(q)).titles).toEqual(titles)
      await expect.poll(() => indexedFiles(api).length).toBeGreaterThan(0)
      await expect.poll(() => look(q)).toEqual({ titles, by: 'index' })
    },
  }
}

/** A database with an indexed table `things`. */
export async function startIndexed(sql = `CREATE TABLE ${THINGS}`, options = {}) {
  const db = await createDatabase(options.database)
  await db.sql(`${sql}; ${FIRST_THING}`)
  const api = await startWatched(db.url, options)
  await api.index()
  return { db, api }
}

export const indexedFiles = ({ indexDir }) =>
  readdirSync(indexDir).flatMap(name => (name.endsWith('.segment') ? join(indexDir, name) : []))

/** All the bytes in the folder of index files. */
export const indexBytes = ({ indexDir }) =>
  readdirSync(indexDir)
    .map(name => readFileSync(join(indexDir, name), 'latin1'))
    .join('')

export function runOn(api, ...args) {
  const { flags, env } = like(api)
  return runCommand([...args, ...flags], { env })
}

export const runProgram = (name, args, input) =>
  execFileSync(join(serverPrograms, name), args, { input, encoding: 'utf8', stdio: 'pipe' })

export const dump = ({ url }) => runProgram('pg_dump', [url]).replace(/^\\(un)?restrict.*/gm, '')
