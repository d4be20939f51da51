// The rows of several corrections as one list for each category.
import type { Correction } from '../text/corrections.ts'
import type { ParsedQuery } from '../text/query.ts'
import { FIT, hasWordsTogether, tiersFor } from '../text/tiers.ts'
import type { Hit } from './hits.ts'
import { type Step, tiersStep } from './steps.ts'

/** A correction that has been searched for. */
export interface Tried {
  correction: Correction
  /** Its hits in each category. */
  lists: Hit[][]
  /** How likely it is beside the likeliest, now that its rows are known. */
  odds: number
}

/** A correction with a sixteenth of the best one's odds gets half as many places. */
const EVENING = 0.25
/** A correction is so many times likelier if a row has its words side by side: `feul burn` is about fuel. */
const PHRASE_ODDS = 25
/** A record that is called by a correction fits better than a row with the query inside longer words. */
const TYPO_HANDICAP = FIT.insideTitleWords - FIT.inRow

/** The likeliest first. `search` gives a step's hits in each category. */
export async function tryCorrections(
  corrections: Correction[],
  query: ParsedQuery,
  search: (step: Step) => Promise<Hit[][]>,
): Promise<Tried[]> {
  const all = await Promise.all(
    corrections.map(async correction => {
      const { words, odds } = correction
      const text = words.map(word => word.text).join(' ')
      const tiers = tiersFor({ text, words, without: query.without }, 'corrected')
      const step = tiersStep(tiers, { by: 'words', words }, 'typo', () => TYPO_HANDICAP - Math.log(tried.odds))
      const tried: Tried = { correction, lists: await search(step), odds }
      // Only a category's first hit is the same for every page.
      if (words.length > 1 && tried.lists.some(([first]) => first && hasWordsTogether(first.rank)))
        tried.odds *= PHRASE_ODDS
      return tried
    }),
  )
  const highest = Math.max(1, ...all.map(({ odds }) => odds))
  for (const tried of all) tried.odds /= highest
  return all.sort((a, b) => b.odds - a.odds)
}

/** Each correction gets places by its odds, evened out so that a long shot is still seen on the first page. */
export function interleave(all: Tried[], category: number): Hit[] {
  return all
    .flatMap(({ lists, odds }) => lists[category]?.map((hit, at) => ({ hit, turn: (at + 1) / odds ** EVENING })) ?? [])
    .sort((a, b) => a.turn - b.turn)
    .map(({ hit }) => hit)
}
