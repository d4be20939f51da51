// `smart`: the literal results, then rows that have every word, then corrections.
import type { Source } from '../../sources/source.ts'
import type { Lexicon } from '../../text/lexicon.ts'
import type { Word } from '../../text/words.ts'
import type { Found, FoundHit } from '../order.ts'
import { FIRST_STEP_SHARE, type Run, type Step } from '../run.ts'
import type { Correction } from './corrections.ts'
import { type QueryWord, queryWords } from './query-words.ts'
import { byWords, correct, correctedWords, hasWordStarts, showsWordStarts, spell } from './readings.ts'

export interface SmartAnswer {
  found: Found
  corrected?: string
}

/** A correction with a sixteenth of the best one's odds gets half as many places. */
const EVENING = 0.25

export async function findSmart(run: Run, query: string): Promise<SmartAnswer> {
  run.stopAt(FIRST_STEP_SHARE)
  const [found = new Map() as Found] = await run.find([{ match: { by: 'literal', text: query }, matchedBy: 'literal' }])
  run.stopAt(1)
  const words = queryWords(query)
  if (words.length === 0) return { found }
  const isSound = (): boolean => run.failed.length === 0
  const hasRoom = (category: string): boolean => (found.get(category)?.length ?? 0) < run.query.count
  const match = byWords(words)
  const second = run.find([{ match, matchedBy: match.by }], hasRoom)
  // One word that is nowhere is most likely a typo, so its corrections are worked out while the databases look.
  const isLost =
    words.length === 1 && words[0]?.correctable && isSound() && [...found.values()].every(hits => hits.length === 0)
  const [[more = new Map()], early] = await Promise.all([second, isLost ? correct(run, words) : undefined])
  append(found, more)

  if (!words.some(word => word.correctable) || !isSound()) return { found }
  const hits = [...found.values()].flat()
  if (showsWordStarts(hits, words)) return { found }

  const { lexicons, corrections } = early ?? (await correct(run, words))
  if (corrections.length === 0 || ![...found.keys()].some(hasRoom)) return { found }
  // The passages at hand show no match at the start of a word, but another row or passage may have one.
  if (hits.length > 0 && ((await hasWordStarts(run, words)) || !isSound())) return { found }

  const readings = corrections.map((correction, place) => ({
    correction,
    steps: typoSteps(words, correction, place === 0, lexicons),
  }))
  const answers = await run.find(
    readings.flatMap(({ steps }) => steps),
    hasRoom,
  )
  const tried = readings.map(({ correction, steps }) => ({
    correction,
    found: answers.splice(0, steps.length).reduce(append, new Map()),
  }))
  append(found, interleave(tried))
  const likeliest = tried
    .map(({ correction, found }) => ({ correction, hits: [...found.values()].flat() }))
    .find(({ hits }) => hits.length > 0)
  const isShown = [...found.values()].some(own =>
    own.slice(0, run.query.count - 1).some(hit => hit.matchedBy === 'typo'),
  )
  if (!likeliest || !isShown) return { found }
  const shown = likeliest.hits
    .slice(0, 20)
    .map(hit => `${hit.title} ${hit.passage}`)
    .join(' ')
  return { found, corrected: spell(words, likeliest.correction, shown) }
}

/**
 * The likeliest correction is looked for everywhere, and first with its words side by side. The others have to stand
 * whole, and are looked for only where their words are known to be.
 */
function typoSteps(
  words: QueryWord[],
  correction: Correction,
  isLikeliest: boolean,
  lexicons: Map<Source, Lexicon[]>,
): Step[] {
  const corrected = correctedWords(words, correction, isLikeliest)
  const together: Word = { text: corrected.map(({ text }) => text).join(' '), place: 'start' }
  const searches = isLikeliest && words.length > 1 ? [[together], corrected] : [corrected]
  const needed = correction.replacements.flatMap(replacement => replacement?.split(' ') ?? [])
  const sources = [...lexicons].flatMap(([source, own]) =>
    isLikeliest || needed.every(word => own.some(lexicon => lexicon.count(word) > 0)) ? source : [],
  )
  return searches.map(words => ({ match: { by: 'words', words }, matchedBy: 'typo', sources }))
}

/** Each correction gets places by its odds, evened out so that a long shot is still seen on the first page. */
function interleave(tried: { correction: Correction; found: Found }[]): Found {
  const placed = tried
    .flatMap(({ correction, found }) =>
      [...found.values()].flatMap(hits =>
        hits.map((hit, place) => ({ hit, turn: (place + 1) / correction.odds ** EVENING })),
      ),
    )
    .sort((a, b) => a.turn - b.turn)
  const found: Found = new Map()
  for (const { hit } of placed)
    found
      .set(hit.category, found.get(hit.category) ?? [])
      .get(hit.category)
      ?.push(hit)
  return found
}

/** Adds the hits that are not there yet. */
function append(found: Found, more: Found): Found {
  const keyOf = ({ butler, source, id }: FoundHit): string => `${butler}\0${source}\0${id}`
  for (const [category, hits] of more) {
    const own = found.get(category) ?? []
    const known = new Set(own.map(keyOf))
    found.set(category, [...own, ...hits.filter(hit => known.size < known.add(keyOf(hit)).size)])
  }
  return found
}
