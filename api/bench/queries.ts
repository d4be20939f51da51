import { qualified } from '../postgres/sql.ts'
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

/** Leaves out what has come before, in any letter case: a repeat would only measure the cache. */
export function withoutRepeats(queries: Queries, seen: Set<string>): Queries {
  const isNew = (query: string): boolean => !seen.has(query.toLowerCase()) && Boolean(seen.add(query.toLowerCase()))
  return Object.fromEntries(Object.entries(queries).map(([kind, list]) => [kind, list.filter(isNew)]))
}
