// `ranked`: rows that have the stem of any word of the query, best first.
import type { Call } from '../core/call.ts'
import { comparePositions, startOfRank } from '../core/order.ts'
import { type Filters, filterer } from '../core/query.ts'
import { STEM_ZONES } from '../core/scanning.ts'
import type { Candidate, Cursor, Postings, StemZone, Table } from '../core/source.ts'
import { stemScore, stemShare, stemWeight, wholeShare } from '../text/bm25.ts'
import { fold } from '../text/fold.ts'
import { type Coverage, type Match, matcher } from '../text/match.ts'
import { loadStemmer, type Stemmer } from '../text/stems.ts'
import { tokensOf } from '../text/tokens.ts'
import type { Step, StepOptions } from './steps.ts'

/** A row's score by its number in the postings. */
type Scores = Map<number, number>

/** A query's stems, in each table's language. */
export class QueryStems {
  readonly #byLanguage = new Map<string, { stemmer: Stemmer; stems: string[] }>()

  constructor(private readonly text: string) {}

  /** Undefined if the query has only stop words. */
  async postings(table: Table, call: Call): Promise<Postings | undefined> {
    const stemmer = await loadStemmer(table.language)
    const stems = stemmer.stemsIn(this.text)
    this.#byLanguage.set(table.language, { stemmer, stems })
    return stems.length > 0 ? table.postings(stems, call) : undefined
  }

  /** The words of a text in lower case that have one of the stems. The table's postings have been asked for. */
  wordsIn(text: string, table: Table): Extract<Match, { by: 'words' }> {
    const { stemmer, stems = [] } = this.#byLanguage.get(table.language) ?? {}
    const tokens = [...new Set(tokensOf(text))].filter(token =>
      stemmer?.stemsOf(token).some(stem => stems.includes(stem)),
    )
    return { by: 'words', words: tokens.map(token => ({ text: fold(token), place: 'whole' })) }
  }
}

/** By BM25, or by the `share` of the query that a row has, which no other row can move. */
export function rankedStep(
  text: string,
  scoring: 'bm25' | 'share',
  { coverage, except = [], from }: StepOptions = {},
): Step {
  const query = new QueryStems(text)
  const earlier = except.map(match => matcher(match, coverage))
  const matchIn: Step['matchIn'] = (document, table) =>
    query.wordsIn(
      coveredZones(coverage)
        .map(zone => document[zone])
        .join(' '),
      table,
    )
  const score = (postings: Postings): Scores =>
    scoring === 'share'
      ? shares(postings, coverage)
      : bm25(postings, STEM_ZONES, 1, row => postings.lengthOf(row, 'title') + postings.lengthOf(row, 'rest'))

  return {
    matchedBy: 'ranked',
    coverage,
    matchIn,
    candidates(table, filters) {
      let cursor: Cursor | undefined
      return {
        async next(count, call) {
          if (!cursor) {
            const postings = await query.postings(table, call)
            if (!postings) return { candidates: [] }
            const scores = [...score(postings)].filter(([, own]) => !from || -own >= from.rank)
            cursor = bestFirst(scores, postings, filters, except.length === 0)
          }
          return cursor.next(count, call)
        },
      }
    },
    rankOf(document, table, offered) {
      const match = matchIn(document, table)
      const hasStem = match.by === 'words' && match.words.length > 0
      return hasStem && earlier.every(other => other(document) === undefined) ? offered : undefined
    },
  }
}

/** Each row counts as `textsPerRow` texts, of which the one in these zones is scored. */
export function bm25(
  postings: Postings,
  zones: StemZone[],
  textsPerRow: number,
  lengthOf: (row: number) => number,
): Scores {
  const { rowCount, totalLengths, occurrences } = postings
  const textCount = rowCount * textsPerRow
  const usualLength = (totalLengths.title + totalLengths.rest) / textCount
  const scores: Scores = new Map()
  for (const ofStem of occurrences) {
    const repeats = repeatsIn(ofStem, zones)
    const otherTexts =
      textsPerRow > 1
        ? repeatsIn(
            ofStem,
            STEM_ZONES.filter(zone => !zones.includes(zone)),
          ).size
        : 0
    const weight = stemWeight(repeats.size + otherTexts, textCount)
    for (const [row, times] of repeats) {
      scores.set(row, (scores.get(row) ?? 0) + weight * stemScore(times, lengthOf(row) / usualLength))
    }
  }
  return scores
}

/** Tags count in a share even where they are not searched, but are no match by themselves. */
function shares({ occurrences }: Postings, coverage: Coverage | undefined): Scores {
  const sums: Scores = new Map()
  for (const ofStem of occurrences) {
    for (const [row, times] of repeatsIn(ofStem, coverage === 'names' ? ['title'] : STEM_ZONES)) {
      sums.set(row, (sums.get(row) ?? 0) + stemShare(times))
    }
  }
  const matching = new Set(occurrences.flatMap(ofStem => coveredZones(coverage).flatMap(zone => ofStem[zone])))
  return new Map([...matching].map(row => [row, (sums.get(row) ?? 0) / wholeShare(occurrences.length)]))
}

function coveredZones(coverage: Coverage = 'full'): StemZone[] {
  return coverage === 'full' ? STEM_ZONES : coverage === 'content' ? ['title', 'body'] : ['title']
}

function repeatsIn(occurrences: Record<StemZone, number[]>, zones: StemZone[]): Map<number, number> {
  const repeats = new Map<number, number>()
  for (const zone of zones) for (const row of occurrences[zone]) repeats.set(row, (repeats.get(row) ?? 0) + 1)
  return repeats
}

function bestFirst(
  scores: [row: number, score: number][],
  postings: Postings,
  filters: Filters,
  isCertain: boolean,
): Cursor {
  const passes = filterer(filters)
  scores.sort((a, b) => b[1] - a[1])
  let given = 0
  return {
    async next(count, call) {
      // Rows with one score go by time, so they come together.
      let end = Math.max(given + count, 2 * given)
      while (end < scores.length && scores[end]?.[1] === scores[end - 1]?.[1]) end++
      const batch = scores.slice(given, end)
      given = end
      const entries = await postings.entries(
        batch.map(([row]) => row),
        call,
      )
      const candidates = batch.flatMap(([row, score]): Candidate[] => {
        const entry = entries.get(row)
        return entry && passes(entry)
          ? [{ id: entry.id, sortId: entry.sortId, time: entry.time, rank: -score, isCertain }]
          : []
      })
      const next = scores[end]
      return { candidates: candidates.sort(comparePositions), rest: next && startOfRank(-next[1]) }
    },
  }
}
