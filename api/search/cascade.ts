// `smart`, for every door: the query as it is typed, then all its words in any order, then corrections.
import type { MatchedBy } from '../contract/answers.ts'
import { type Correction, correctionsOf } from '../text/corrections.ts'
import type { Match } from '../text/match.ts'
import { allWords, atWordStarts, type QueryWord, queryWords } from '../text/query-words.ts'
import { Vocabulary } from '../text/vocabulary.ts'
import type { Need, Run } from './run.ts'

/** One of the things that a query can be taken for. */
export interface Alternative {
  match: Match
  matchedBy: MatchedBy
}

/** Gathers what the cascade finds, in the order and the shape of one door's answer. */
export interface Collector {
  /** Whether the answer can do without the steps after the first. */
  laterSteps: Need
  /** Adds the rows of each in turn, but for those that it has. */
  add(alternatives: Alternative[]): Promise<void>
  addCorrections(corrections: Correction[]): Promise<void>
  /** Whether corrections could change the answer. */
  wantsCorrections(): boolean
  /** Whether any row matches. Only one that `add` could have found can. */
  hasAny(match: Match): Promise<boolean>
}

export async function cascade(run: Run, text: string, collector: Collector): Promise<void> {
  const words = queryWords(text)
  await collector.add(alternativesOf(text, words))
  if (!words.some(word => word.correctable) || !collector.wantsCorrections()) return
  // What was typed may be just what a source that failed has.
  if (run.hasFailures || (await collector.hasAny({ by: 'words', words: atWordStarts(words) })) || run.hasFailures)
    return

  // A shared table's words are those of every butler's rows.
  const sources = run.sources.filter(source => !run.filtersFor(source).owners)
  const lexicons = await run.eachTable(sources, collector.laterSteps, (table, call) => table.lexicons(call))
  const corrections = correctionsOf(words, new Vocabulary(lexicons.flat()))
  if (corrections.length > 0) await collector.addCorrections(corrections)
}

export function asTyped(text: string): Alternative {
  return { match: { by: 'literal', text }, matchedBy: 'literal' }
}

export function asCorrected({ words }: Pick<Correction, 'words'>): Alternative {
  return { match: { by: 'words', words }, matchedBy: 'typo' }
}

function alternativesOf(text: string, words: QueryWord[]): Alternative[] {
  if (words.length === 0) return [asTyped(text)]
  const match = allWords(words)
  return [asTyped(text), { match, matchedBy: match.by }]
}
