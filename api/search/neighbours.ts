// Evidence for a correction: in `roean nagy`, the rows that have `nagy` tell what the other word is.
import { narrowedTo, type ParsedQuery } from '../text/query.ts'
import { tiersFor } from '../text/tiers.ts'
import type { Vocabulary } from '../text/vocabulary.ts'
import type { Word } from '../text/words.ts'
import { bestHits } from './hits.ts'
import type { Run } from './run.ts'
import { tiersStep } from './steps.ts'

/** A few of the rows with a commoner word would tell nothing. */
const MOST_TIMES = 300
const MOST_ROWS = 25
const MOST_TERMS = 700

/** The folded words of the rows that best fit those of the query's words that are known. */
export async function neighboursOf(run: Run, query: ParsedQuery, vocabulary: Vocabulary): Promise<Set<string>> {
  if (query.words.length < 2) return new Set()
  const counted = narrowedTo('start', query.words).map(word => ({ word, times: vocabulary.timesOf(word) }))
  const known = counted.filter(({ times }) => times > 0)
  if (known.length === counted.length || known.every(({ times }) => times > MOST_TIMES)) return new Set()

  const rows = await wordsOfRowsWith(
    run,
    query,
    known.map(({ word }) => word),
  )
  return new Set(rows.flat())
}

/** The folded words, in order, of each of the rows that best fit these. */
export async function wordsOfRowsWith(run: Run, { without }: ParsedQuery, sought: Word[]): Promise<string[][]> {
  const words = narrowedTo('start', sought)
  const tiers = tiersFor({ text: words.map(({ text }) => text).join(' '), words, without }, 'corrected')
  const step = tiersStep(tiers, { by: 'words', words }, 'words')
  const hits = await bestHits(run, step, { sources: run.sources, count: MOST_ROWS, need: 'optional' })
  return hits.map(({ view, doc }) => view.wordsOf(doc, MOST_TERMS))
}
