// `ranked`: rows that have the stem of any word of the query, best first.
import type { Call } from '../core/call.ts'
import { comparePositions, startOfRank } from '../core/order.ts'
import { type Filters, filterer } from '../core/query.ts'
import type { Candidate, Cursor, Postings, Table } from '../core/source.ts'
import { stemScore, stemShare, stemWeight, wholeShare } from '../text/bm25.ts'
import { type Coverage, coveredZones, type Document, SHOWN_ZONES, type ShownZone } from '../text/document.ts'
import { fold } from '../text/fold.ts'
import { inLanguage, type Match, matcher, type WordsMatch } from '../text/match.ts'
import { allWords, type ParsedQuery } from '../text/query.ts'
import { allWordsOf } from '../text/respellings.ts'
import { loadStemmer, type Stemmer } from '../text/stems.ts'
import type { Step, StepOptions } from './steps.ts'

/** A row's score by its number in the postings. */
type Scores = Map<number, number>

interface QueryPostings extends Postings {
  /** For each stem, the places of those that it joins: `wifi` joins `wi` and `fi`. */
  parts: number[][]
}

/** A query's stems, in each table's language. */
export class QueryStems {
  readonly #byLanguage = new Map<string, { stemmer: Stemmer; stems: string[] }>()

  constructor(private readonly text: string) {}

  /** Undefined if the query has only stop words. */
  async postings(table: Table, call: Call): Promise<QueryPostings | undefined> {
    const stemmer = await loadStemmer(table.language)
    const stems = stemmer.stemsIn(this.text)
    this.#byLanguage.set(table.language, { stemmer, stems })
    if (stems.length === 0) return undefined
    const joined = stemmer.joinedStemsIn(this.text)
    const parts = stems.map(stem => joined.get(stem)?.map(part => stems.indexOf(part)) ?? [])
    return { ...(await table.postings(stems, call)), parts }
  }

  /** The share of the stems that a text in lower case has. The table's postings have been asked for. */
  shareIn(text: string, table: Table): number {
    const { stemmer, stems = [] } = this.#byLanguage.get(table.language) ?? {}
    const own = new Set(allWordsOf(text).flatMap(word => stemmer?.stemsOf(word) ?? []))
    return stems.filter(stem => own.has(stem)).length / stems.length
  }

  /** The words of a text in lower case that have one of the stems. The table's postings have been asked for. */
  wordsIn(text: string, table: Table): WordsMatch {
    const { stemmer, stems = [] } = this.#byLanguage.get(table.language) ?? {}
    const tokens = [...new Set(allWordsOf(text))].filter(token =>
      stemmer?.stemsOf(token).some(stem => stems.includes(stem)),
    )
    return { by: 'words', words: tokens.map(token => ({ text: fold(token), place: 'whole' })) }
  }
}

/** The text whose stems are looked for: the query's words, their irregular forms, and codes that are split or joined otherwise. */
export function rankedText({ text, words, without }: ParsedQuery): string {
  const typed = without.length > 0 ? words.map(word => word.typed) : [text]
  const forms = words
    .flatMap(word => word.forms ?? [])
    .filter(({ kind, place, text: own }) =>
      kind === 'spelling' ? /\d/.test(own) : kind !== 'synonym' && place !== 'stem',
    )
  return [...typed, ...forms.map(form => form.text)].join('\n')
}

export function synonymsText({ words }: ParsedQuery): string {
  return words
    .flatMap(word => word.forms ?? [])
    .flatMap(({ kind, text }) => (kind === 'synonym' ? text : []))
    .join('\n')
}

/** A row that matches one of these is left out, unless it has the query as it is typed. */
export function unwantedMatches(query: ParsedQuery): Match[] {
  return query.without.map(word => allWords({ words: [word], without: [] }))
}

export function isUnwanted(query: ParsedQuery, document: Document, table: Table, coverage?: Coverage): boolean {
  return (
    matchesAny(unwantedMatches(query), document, table, coverage) &&
    !matchesAny([{ by: 'literal', text: query.text }], document, table, coverage)
  )
}

function matchesAny(matches: Match[], document: Document, { language }: Table, coverage?: Coverage): boolean {
  return matches.some(match => matcher(inLanguage(match, language), coverage)(document) !== undefined)
}

/** Synonyms come below what was typed. */
export function rankedSteps(query: ParsedQuery): Step[] {
  const synonyms = synonymsText(query)
  const ofSynonyms = synonyms ? [{ ...rankedStep(query, 'bm25', {}, synonyms), fitOf: () => Infinity }] : []
  return [rankedStep(query, 'bm25'), ...ofSynonyms]
}

/** By BM25, or by the `share` of the query that a row has, which no other row can move. */
export function rankedStep(
  parsed: ParsedQuery,
  scoring: 'bm25' | 'share',
  { coverage, except = [], from }: StepOptions = {},
  text = rankedText(parsed),
): Step {
  const query = new QueryStems(text)
  const matchIn: Step['matchIn'] = (document, table) =>
    query.wordsIn(
      coveredZones(coverage)
        .map(zone => document[zone])
        .join(' '),
      table,
    )
  const score = (postings: QueryPostings): Scores =>
    scoring === 'share'
      ? shares(postings, coverage)
      : bm25(postings, SHOWN_ZONES, 1, row => postings.lengthOf(row, 'title') + postings.lengthOf(row, 'rest'))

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
            cursor = bestFirst(scores, postings, filters, except.length + parsed.without.length === 0)
          }
          return cursor.next(count, call)
        },
      }
    },
    rankOf(document, table, offered) {
      const match = matchIn(document, table)
      const hasStem = match.by === 'words' && match.words.length > 0
      const isLeftOut = isUnwanted(parsed, document, table, coverage) || matchesAny(except, document, table, coverage)
      return hasStem && !isLeftOut ? offered : undefined
    },
    // BM25 goes by each table's own figures, so across tables it only settles ties.
    fitOf({ title, body, meta }, table, rank) {
      const inName = table.proseTitle === undefined ? query.shareIn(title, table) : 0
      return -1e6 * query.shareIn([title, body, meta].join('\n'), table) - 1e3 * inName + rank
    },
  }
}

/** Each row counts as `textsPerRow` texts, of which the one in these zones is scored. */
export function bm25(
  postings: QueryPostings,
  zones: ShownZone[],
  textsPerRow: number,
  lengthOf: (row: number) => number,
): Scores {
  const { rowCount, totalLengths, occurrences, parts } = postings
  const textCount = rowCount * textsPerRow
  const usualLength = (totalLengths.title + totalLengths.rest) / textCount
  const scores: Scores = new Map()
  const repeatsByStem = occurrences.map(ofStem => repeatsIn(ofStem, zones))
  const hasParts = (stem: number, row: number): boolean =>
    Boolean(parts[stem]?.length && parts[stem].every(part => repeatsByStem[part]?.has(row)))
  for (const [stem, ofStem] of occurrences.entries()) {
    const repeats = repeatsByStem[stem] ?? new Map<number, number>()
    const otherTexts =
      textsPerRow > 1
        ? repeatsIn(
            ofStem,
            SHOWN_ZONES.filter(zone => !zones.includes(zone)),
          ).size
        : 0
    const weight = stemWeight(repeats.size + otherTexts, textCount)
    for (const [row, times] of repeats) {
      // Or a word with a hyphen would count twice.
      if (hasParts(stem, row)) continue
      scores.set(row, (scores.get(row) ?? 0) + weight * stemScore(times, lengthOf(row) / usualLength))
    }
  }
  return scores
}

/** Tags count in a share even where they are not searched, but are no match by themselves. */
function shares({ occurrences }: Postings, coverage: Coverage | undefined): Scores {
  const sums: Scores = new Map()
  for (const ofStem of occurrences) {
    for (const [row, times] of repeatsIn(ofStem, coverage === 'names' ? ['title'] : SHOWN_ZONES)) {
      sums.set(row, (sums.get(row) ?? 0) + stemShare(times))
    }
  }
  const matching = new Set(occurrences.flatMap(ofStem => coveredZones(coverage).flatMap(zone => ofStem[zone])))
  return new Map([...matching].map(row => [row, (sums.get(row) ?? 0) / wholeShare(occurrences.length)]))
}

function repeatsIn(occurrences: Record<ShownZone, number[]>, zones: ShownZone[]): Map<number, number> {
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
