// Evidence for a correction: in `roean nagy`, the rows that have `nagy` tell what the other word is.
import { SHOWN_ZONES } from '../text/document.ts'
import { ladderOf } from '../text/fit.ts'
import { fold } from '../text/fold.ts'
import { narrowedTo, type ParsedQuery } from '../text/query.ts'
import { tokensOf } from '../text/tokens.ts'
import type { Vocabulary } from '../text/vocabulary.ts'
import { bestHits, compareInCategory, readPage } from './hits.ts'
import type { Run } from './run.ts'
import { ladderStep } from './steps.ts'

/** A few of the rows with a commoner word would tell nothing. */
const MOST_TIMES = 300
const MOST_ROWS = 25
const MOST_CHARACTERS = 2000

/** The folded words of the rows that best fit those of the query's words that are known. */
export async function neighboursOf(run: Run, query: ParsedQuery, vocabulary: Vocabulary): Promise<Set<string>> {
  if (query.words.length < 2) return new Set()
  const counted = narrowedTo('start', query.words).map(word => ({ word, times: vocabulary.timesOf(word) }))
  const known = counted.filter(({ times }) => times > 0)
  if (known.length === counted.length || known.every(({ times }) => times > MOST_TIMES)) return new Set()

  const words = known.map(({ word }) => word)
  const ladder = ladderOf({ text: words.map(({ text }) => text).join(' '), words, without: query.without }, 'corrected')
  const wanted = { sources: run.sources, count: MOST_ROWS, need: 'optional', compare: compareInCategory } as const
  const hits = await readPage(run, await bestHits(run, ladderStep(ladder, 'words'), wanted), { need: 'optional' })
  const texts = hits.flatMap(({ row }) => SHOWN_ZONES.map(zone => row.document[zone].slice(0, MOST_CHARACTERS)))
  return new Set(texts.flatMap(text => tokensOf(fold(text))))
}
