// What a table can work out from its rows alone, where it has no quicker way.
import { SHOWN_ZONES, type ShownZone } from '../text/document.ts'
import { Lexicon } from '../text/lexicon.ts'
import { type Match, messageMatcher } from '../text/match.ts'
import { allWordsOf } from '../text/respellings.ts'
import { loadStemmer } from '../text/stems.ts'
import { countWords } from '../text/vocabulary.ts'
import { type Call, yieldIfDue } from './call.ts'
import { comparePositions } from './order.ts'
import { type Filters, type Query, ranker } from './query.ts'
import { type Entry, entryOf, type Searchable } from './row.ts'
import type { Candidate, Cursor, MatchingRow, Postings, Table } from './source.ts'

/** Without an index, corrections are drawn from so many of a table's newest rows. */
export const LEXICON_ROWS = 20_000

type Batches = AsyncIterable<Searchable[]> | Searchable[][]

export interface Scannable extends Pick<Table, 'language' | 'proseTitle'> {
  /** At least the rows that match any of these, or with none every row, in any order. */
  scan(matches: Match[] | undefined, filters: Filters, call: Call): AsyncIterable<Searchable[]>
}

export async function* messagesByScan(
  table: Scannable,
  matches: Match[],
  filters: Filters,
  call: Call,
): AsyncGenerator<MatchingRow[]> {
  const matchOf = messageMatcher(matches)
  for await (const row of eachRow(table.scan(matches, filters, call), call)) {
    const parts = [row.document.title, row.document.body].map(matchOf)
    if (parts.some(Boolean)) yield [{ entry: entryOf(row), parts }]
  }
}

export function candidatesByScan(table: Scannable, query: Query): Cursor {
  const rankOf = ranker(query, table.proseTitle !== undefined)
  return {
    async next(_count, call) {
      const candidates: Candidate[] = []
      for await (const { id, sortId, time, document } of eachRow(table.scan(undefined, query, call), call)) {
        const rank = rankOf(document)
        if (rank !== undefined) candidates.push({ id, sortId, time, rank, isCertain: true })
      }
      return { candidates: candidates.sort(comparePositions) }
    },
  }
}

export async function postingsByScan(table: Scannable, stems: string[], call: Call): Promise<Postings> {
  const stemmer = await loadStemmer(table.language)
  const occurrences = stems.map((): Record<ShownZone, number[]> => ({ title: [], body: [], meta: [] }))
  const rows = new Map<number, { entry: Entry; title: number; rest: number }>()
  const totalLengths = { title: 0, rest: 0 }
  /** For each token, which of the stems it has. */
  const known = new Map<string, number[]>()
  let rowCount = 0

  for await (const { document, ...entry } of eachRow(table.scan(undefined, {}, call), call)) {
    const row = { entry: entryOf(entry), title: 0, rest: 0 }
    for (const zone of SHOWN_ZONES) {
      for (const token of allWordsOf(document[zone])) {
        row[zone === 'title' ? 'title' : 'rest']++
        let own = known.get(token)
        if (!own)
          known.set(
            token,
            (own = stemmer
              .stemsOf(token)
              .map(stem => stems.indexOf(stem))
              .filter(at => at >= 0)),
          )
        for (const stem of own) occurrences[stem]?.[zone].push(rowCount)
        if (own.length > 0) rows.set(rowCount, row)
      }
    }
    totalLengths.title += row.title
    totalLengths.rest += row.rest
    rowCount++
  }
  return {
    rowCount,
    totalLengths,
    occurrences,
    lengthOf: (row, part) => rows.get(row)?.[part] ?? 0,
    entries: async wanted => new Map(wanted.map(row => [row, rows.get(row)?.entry as Entry])),
  }
}

export async function lexiconOf(batches: Batches, call: Pick<Call, 'signal'>): Promise<Lexicon> {
  const counts = new Map<string, number>()
  for await (const { document } of eachRow(batches, call)) countWords(document, counts)
  return Lexicon.of(counts)
}

/** Row by row, without holding up other requests. */
async function* eachRow(batches: Batches, call: Pick<Call, 'signal'>): AsyncGenerator<Searchable> {
  for await (const batch of batches) {
    for (const row of batch) {
      await yieldIfDue(call)
      yield row
    }
  }
}
