import { qualified } from '../stores/postgres/sql.ts'
import { seededRandom } from './random.ts'
import { textColumns, type Workload } from './workload.ts'

export type Queries = Record<string, string[]>

const SAMPLE_ROWS = 1500

/** Queries of each kind, drawn from the data. */
export async function drawQueries({ pool, tables }: Workload, perKind: number, seed: number): Promise<Queries> {
  const samples = await Promise.all(
    tables.map(({ description }) =>
      pool.query<{ text: string }>(
        `SELECT left(concat_ws(' ', ${textColumns(description).join(', ')}), 2000) AS text
     FROM ${qualified(description.table)} LIMIT ${SAMPLE_ROWS}`,
      ),
    ),
  )
  const texts = samples.flatMap(({ rows }) => rows.map(({ text }) => text.toLowerCase()))
  const counts = new Map<string, number>()
  for (const text of texts)
    for (const word of text.match(/\p{L}{4,20}/gu) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1)
  const words = [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word)
  const { next, pick } = seededRandom(seed)
  const between = (from: number, to: number): string =>
    words[Math.floor(words.length * (from + next() * (to - from)))] ?? ''
  const piece = (pattern: RegExp): string => pick([...(pick(texts).match(pattern) ?? [''])])

  const kinds: Record<string, () => string> = {
    'common': () => between(0, 0.01),
    'mid': () => between(0.05, 0.2),
    'rare': () => between(0.6, 1),
    'phrase': () => piece(/\p{L}+ \p{L}+ \p{L}+/gu).slice(0, 100),
    'word-pair': () => `${between(0, 0.01)} ${between(0, 0.01)}`,
    'typo': () => between(0, 0.2).replace(/^(..)(.)(.)/u, '$1$3$2'),
    'short': () => (next() < 0.5 ? piece(/\S{1,2}/gu) : pick([...'qzxj']) + pick([...'abcdefghijklmnopqrstuvwxyz'])),
    'non-ascii': () => piece(/[^\0-\x7F\s]{1,4}/gu),
  }
  return Object.fromEntries(
    Object.entries(kinds).map(([kind, draw]) => [
      kind,
      [...new Set(Array.from({ length: perKind * 20 }, draw))].filter(Boolean).slice(0, perKind),
    ]),
  )
}

/** The queries of each part of a run. No query is in two of them. */
export interface QuerySets {
  measured: Queries
  warmUp: Queries
  underCommits: Queries
  onMoreRows: Queries
  /** In no order of kinds. */
  load: string[]
}

export async function querySets(workload: Workload, given: Queries | undefined): Promise<QuerySets> {
  const seen = new Set<string>()
  const draw = async (perKind: number, seed: number): Promise<Queries> =>
    withoutRepeats(await drawQueries(workload, perKind, seed), seen)
  const { next } = seededRandom()
  return {
    measured: given ? withoutRepeats(given, seen) : await draw(20, 1),
    warmUp: await draw(40, 2),
    underCommits: await draw(40, 4),
    onMoreRows: await draw(25, 5),
    load: Object.values(await draw(800, 3))
      .flat()
      .map(query => ({ query, place: next() }))
      .sort((a, b) => a.place - b.place)
      .map(({ query }) => query),
  }
}

/** Leaves out what has come before, in any letter case: a repeat could measure a cache. */
function withoutRepeats(queries: Queries, seen: Set<string>): Queries {
  const isNew = (query: string): boolean => !seen.has(query.toLowerCase()) && Boolean(seen.add(query.toLowerCase()))
  return Object.fromEntries(Object.entries(queries).map(([kind, list]) => [kind, list.filter(isNew)]))
}
