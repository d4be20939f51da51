// `smart`, for every endpoint: the query as it is typed and all its words in any order, then corrections, then most of its words.
import type { MatchedBy } from '../contract/answers.ts'
import { dictionariesOf, IndexVocabulary } from '../index/vocabulary.ts'
import { type Correction, correctionsOf, isFarCommoner, MOST_CORRECTIONS } from '../text/corrections.ts'
import type { Match } from '../text/match.ts'
import { allWords, narrowedTo, type ParsedQuery } from '../text/query.ts'
import { quotationOf } from '../text/query-words.ts'
import type { Vocabulary } from '../text/vocabulary.ts'
import { neighboursOf } from './neighbours.ts'
import type { Need, Run } from './run.ts'
import { shortSlipsOf } from './short-slips.ts'

/** One of the things that a query can be taken for. */
export interface Alternative {
  match: Match
  matchedBy: MatchedBy
}

/** Gathers what the cascade finds, in the order and the shape of one endpoint's answer. */
export interface Collector {
  /** Whether the answer can do without the steps after the first. */
  laterSteps: Need
  /** Adds the rows that have the query as it is typed, or all its words. */
  addMatches(query: ParsedQuery): Promise<void>
  addCorrections(corrections: Correction[], query: ParsedQuery): Promise<void>
  /** Whether corrections could change the answer. */
  wantsCorrections(): boolean
  /** Whether any row matches. Only one that `addMatches` could have found can. */
  hasAny(match: Match): Promise<boolean>
  /** Whether just a few rows match at words' starts, none by whole words and none by its name. */
  hasOnlyStrays?(): boolean
  /** For an endpoint that would rather show rows with some of the words than none. */
  addPartialMatches?(query: ParsedQuery, vocabulary: () => Promise<Vocabulary>): Promise<void>
}

export async function cascade(run: Run, query: ParsedQuery, collector: Collector): Promise<void> {
  let known: Promise<Vocabulary> | undefined
  const vocabulary = (): Promise<Vocabulary> => (known ??= vocabularyOf(run, collector.laterSteps))

  await collector.addMatches(query)
  const corrections = await correctionsToTry(run, query, collector, vocabulary)
  if (corrections.length > 0) await collector.addCorrections(corrections, query)
  if (!run.isPartial) await collector.addPartialMatches?.(query, vocabulary)
}

export function asTyped(text: string): Alternative {
  return { match: { by: 'literal', text }, matchedBy: 'literal' }
}

export function asCorrected({ words }: Pick<Correction, 'words'>, { without }: ParsedQuery): Alternative {
  return { match: allWords({ words, without }), matchedBy: 'typo' }
}

/** For an endpoint that puts the rows that have the query as it is typed before all others. */
export function alternativesOf(query: ParsedQuery): Alternative[] {
  if (query.words.length === 0) return [asTyped(query.text)]
  const quotation = query.without.length === 0 ? quotationOf(query.words) : undefined
  const ofReadings = query.readings.map(({ words, without }) =>
    allWords({ words: narrowedTo('whole', words), without }),
  )
  const byWords = [allWords(query), ...ofReadings].map((match): Alternative => ({ match, matchedBy: 'words' }))
  return [asTyped(query.text), ...(quotation ? [asTyped(quotation)] : byWords)]
}

/** Hardly any if a row has every word at a word's start, and none if a source that failed may have one. */
async function correctionsToTry(
  run: Run,
  query: ParsedQuery,
  collector: Collector,
  readVocabulary: () => Promise<Vocabulary>,
): Promise<Correction[]> {
  const { words } = query
  const mayHaveSlip = words.some(
    ({ text, correctable }) => correctable || (words.length > 1 && /^\p{L}{2}$/u.test(text)),
  )
  if (!mayHaveSlip || !collector.wantsCorrections() || run.isPartial) return []
  const hasMatches = await collector.hasAny({ by: 'words', words: narrowedTo('start', words) })
  if (run.isPartial || (hasMatches && !collector.hasOnlyStrays?.())) return []

  const vocabulary = await readVocabulary()
  if (!hasMatches) {
    const beyondDoubt = await shortSlipsOf(run, query, vocabulary)
    if (beyondDoubt.length > 0) return beyondDoubt.slice(0, MOST_CORRECTIONS)
    return correctionsOf(words, vocabulary, await neighboursOf(run, query, vocabulary))
  }
  return correctionsOf(words, vocabulary)
    .slice(0, 1)
    .filter(correction => isFarCommoner(correction, words, vocabulary))
}

async function vocabularyOf(run: Run, need: Need): Promise<Vocabulary> {
  return new IndexVocabulary((await run.eachIndex(run.sources, need, dictionariesOf)).flat())
}
