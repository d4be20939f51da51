// How often a record that someone types is the one that Enter would open.
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { packagePath } from '../../package-path.ts'
import { withCleanUp } from '../clean-up.ts'
import { startMeilisearch } from '../meilisearch.ts'
import { buildIndexes, type Product, product } from '../product.ts'
import { seededRandom } from '../random.ts'
import { figure, table } from '../report.ts'
import { createWorkload, type Defer, scratchFolder, type Workload } from '../workload.ts'
import { recordsByTable, type SearchedRecord } from './records.ts'
import { type Typed, TYPISTS } from './typing.ts'

type Finder = (query: string) => Promise<SearchedRecord | undefined>

const QUERIES_PER_KIND = 150
const MOST_DRAWS = 100 * QUERIES_PER_KIND
/** Nobody types a longer one. */
const LONGEST_TITLE = 60

/** For a database that has no settings but those that `init` proposes. */
export async function knownItemsOfApplication(url: string, seed: number, defer: Defer): Promise<string> {
  const { stdout } = await promisify(execFile)(process.execPath, [packagePath('dist/cli.mjs'), 'init'], {
    env: { ...process.env, DATABASE_URL: url },
  })
  const config = join(scratchFolder(defer), 'butler-search.toml')
  writeFileSync(config, stdout)
  const workload = await createWorkload(url, { config }, defer)
  const ours = await product('butler-search', workload, defer, await buildIndexes(workload))
  return knownItems('Known items of the application', workload, ours, seed)
}

export function knownItems(heading: string, workload: Workload, ours: Product, seed: number): Promise<string> {
  return withCleanUp(async defer => {
    const tables = await recordsByTable(workload)
    const kinds = drawQueries(tables, seed)
    const finders = new Map([[ours.name, ourFinder(ours, tables.flat(), 'smart')]])
    if (workload.engine.installation.embeddings) finders.set('`hybrid`', ourFinder(ours, tables.flat(), 'hybrid'))
    const peer = await meilisearchFinder(tables.flat(), defer)
    if (peer) finders.set('Meilisearch', peer)

    const outcomes: { kind: string; finder: string; isRight: boolean }[] = []
    for (const [kind, queries] of kinds) {
      for (const { query, isRight } of queries) {
        for (const [finder, find] of finders) {
          const found = await find(query)
          outcomes.push({ kind, finder, isRight: found !== undefined && isRight(found) })
        }
      }
    }
    const row = (label: string, some: typeof outcomes): string[] => {
      const count = some.length / finders.size
      const rightFor = (name: string): number => some.filter(({ finder, isRight }) => finder === name && isRight).length
      return [label, String(count), ...[...finders.keys()].map(name => figure((100 * rightFor(name)) / count, '%'))]
    }
    const ofKind = (kind: string): typeof outcomes => outcomes.filter(outcome => outcome.kind === kind)
    return table(
      [heading, 'queries', ...finders.keys()],
      [...[...kinds.keys()].map(kind => row(kind, ofKind(kind))), row('**all**', outcomes)],
    )
  })
}

/** A table is drawn first and then a row of it, so that one large table does not stand for all. No query comes twice. */
function drawQueries(tables: SearchedRecord[][], seed: number): Map<string, Typed[]> {
  const random = seededRandom(seed)
  const typeable = tables
    .map(records => records.filter(({ isNamed, title }) => isNamed && title.trim() && title.length <= LONGEST_TITLE))
    .filter(records => records.length > 0)
    .map(records => records.toSorted((a, b) => (`${a.title} ${a.id}` < `${b.title} ${b.id}` ? -1 : 1)))
  const kinds = new Map<string, Typed[]>()
  for (const [kind, type] of Object.entries(TYPISTS)) {
    const queries = new Map<string, Typed>()
    for (let draw = 0; draw < MOST_DRAWS && queries.size < QUERIES_PER_KIND && typeable.length > 0; draw++) {
      const typed = type(random.pick(random.pick(typeable)), random)
      if (typed) queries.set(typed.query, typed)
    }
    if (queries.size > 0) kinds.set(kind, [...queries.values()])
  }
  return kinds
}

function ourFinder(ours: Product, records: SearchedRecord[], match: string): Finder {
  const byKey = new Map(records.map(record => [`${record.category} ${record.id}`, record]))
  return async q => {
    const { best } = await ours.search({ q, match })
    return best && byKey.get(`${best.category} ${best.id}`)
  }
}

/** One index of all the rows, so that it has one first hit. The title is the first attribute, which it ranks highest. */
async function meilisearchFinder(records: SearchedRecord[], defer: Defer): Promise<Finder | undefined> {
  const server = await startMeilisearch(defer)
  if (!server) return undefined
  // It searches its key too, so that must be nothing that is typed.
  const keyOf = (place: number): string => `zzzz${place}zzzz`
  const documents = records.map(({ id, title, fields, isFoundById }, place) => {
    const columns: Record<string, string[]> = {}
    for (const { name, text } of fields) (columns[`column ${name}`] ??= []).push(text)
    return { title, number: isFoundById ? id : '', ...columns, key: keyOf(place) }
  })
  await server.add('records', documents, 'key')
  await server.settle()
  const byKey = new Map(records.map((record, place) => [keyOf(place), record]))
  return async q => {
    const { hits } = await server.call<{ hits: { key: string }[] }>('/indexes/records/search', { q, limit: 1 })
    return byKey.get(hits[0]?.key ?? '')
  }
}
