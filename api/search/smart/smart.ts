// `smart`: the literal results, then rows that have every word, then corrections.
import type { Source } from '../../sources/source.ts'
import type { Lexicon } from '../../text/lexicon.ts'
import { FoldedText, type Word } from '../../text/words.ts'
import type { Found, FoundHit } from '../order.ts'
import type { Run, Step } from '../run.ts'
import { type Correction, correctionsOf } from './corrections.ts'
import { type QueryWord, queryWords } from './query-words.ts'

export interface SmartAnswer {
  found: Found
  corrected?: string
}

/** A correction with a sixteenth of the best one's odds gets half as many places. */
const EVENING = 0.25
/** What starts with so many letters is another form of the same word. */
const LONG_WORD = 7

export async function findSmart(run: Run, query: string): Promise<SmartAnswer> {
  const [found = new Map() as Found] = await run.find([{ match: { by: 'literal', text: query }, matchedBy: 'literal' }])
  const words = queryWords(query)
  if (words.length === 0) return { found }
  const isSound = (): boolean => run.degraded.length === 0 && !run.incomplete
  const hasRoom = (category: string): boolean => (found.get(category)?.length ?? 0) < run.query.count
  const second = run.find([secondStep(words)], hasRoom)
  // One word that is nowhere is most likely a typo, so its corrections are worked out while the databases look.
  const isLost = words.length === 1 && words[0]?.correctable && isSound() && [...found.values()].every(hits => hits.length === 0)
  const [[more = new Map()], early] = await Promise.all([second, isLost ? correct(run, words) : undefined])
  append(found, more)

  const starts = words.map<Word>(({ text, place }) => ({ text, place: place === 'phrase' ? place : 'start' }))
  if (!words.some(word => word.correctable) || !isSound()) return { found }
  const hits = [...found.values()].flat()
  if (hits.some(hit => new FoldedText(`${hit.title} ${hit.passage}`).hasAll(starts))) return { found }

  const { lexicons, corrections } = early ?? await correct(run, words)
  if (corrections.length === 0 || ![...found.keys()].some(hasRoom)) return { found }
  if (hits.length > 0) {
    // The passages at hand show no match at the start of a word, but another row or passage may have one.
    const [atStart] = await run.find([{ match: { by: 'words', words: starts }, matchedBy: 'words', count: 1 }])
    if ([...atStart?.values() ?? []].some(own => own.length > 0) || !isSound()) return { found }
  }

  const readings = corrections.map((correction, place) => ({ correction, steps: typoSteps(words, correction, place === 0, lexicons) }))
  const answers = await run.find(readings.flatMap(({ steps }) => steps), hasRoom)
  const tried = readings.map(({ correction, steps }) => ({ correction, found: answers.splice(0, steps.length).reduce(append, new Map()) }))
  append(found, interleave(tried))
  const likeliest = tried.map(({ correction, found }) => ({ correction, hits: [...found.values()].flat() })).find(({ hits }) => hits.length > 0)
  const isShown = [...found.values()].some(own => own.slice(0, run.query.count - 1).some(hit => hit.matchedBy === 'typo'))
  return { found, corrected: likeliest && isShown ? spell(words, likeliest.correction, likeliest.hits) : undefined }
}

async function correct(run: Run, words: QueryWord[]): Promise<{ lexicons: Map<Source, Lexicon[]>; corrections: Correction[] }> {
  const lexicons = await run.ask((source, signal) => source.lexicons(signal))
  return { lexicons, corrections: correctionsOf(words, [...lexicons.values()].flat()) }
}

/** A query that is all one quotation is a literal search for what is inside it. */
function secondStep(words: QueryWord[]): Step {
  const [first] = words
  if (words.length === 1 && first?.place === 'phrase') {
    return { match: { by: 'literal', text: first.typed.replace(/^.|["“”]$/g, '').trim() }, matchedBy: 'literal' }
  }
  // The literal step has just failed to fill the page with this very word.
  const rare = words.length === 1 && first?.text === first?.typed.toLowerCase()
  return { match: { by: 'words', words: words.map(({ text, place }) => ({ text, place })), rare }, matchedBy: 'words' }
}

/**
 * The likeliest correction is looked for everywhere, and first with its words side by side. The others have to stand
 * whole, and are looked for only where their words are known to be.
 */
function typoSteps(words: QueryWord[], { replacements }: Correction, isLikeliest: boolean, lexicons: Map<Source, Lexicon[]>): Step[] {
  const corrected = words.map<Word>(({ text, place }, at) => {
    const word = replacements[at]
    if (!word) return { text, place: place === 'phrase' ? place : 'start' }
    return { text: word, place: isLikeliest && word.length >= LONG_WORD ? 'start' : 'whole' }
  })
  const together: Word = { text: corrected.map(({ text }) => text).join(' '), place: 'start' }
  const searches = isLikeliest && words.length > 1 ? [[together], corrected] : [corrected]
  const needed = replacements.flatMap(replacement => replacement?.split(' ') ?? [])
  const sources = [...lexicons].flatMap(([source, own]) =>
    isLikeliest || needed.every(word => own.some(lexicon => lexicon.count(word) > 0)) ? source : [])
  return searches.map(words => ({ match: { by: 'words', words }, matchedBy: 'typo', sources }))
}

/** Each correction gets places by its odds, evened out so that a long shot is still seen on the first page. */
function interleave(tried: { correction: Correction; found: Found }[]): Found {
  const placed = tried
    .flatMap(({ correction, found }) => [...found.values()].flatMap(hits =>
      hits.map((hit, place) => ({ hit, turn: (place + 1) / correction.odds ** EVENING }))))
    .sort((a, b) => a.turn - b.turn)
  const found: Found = new Map()
  for (const { hit } of placed) found.set(hit.category, found.get(hit.category) ?? []).get(hit.category)?.push(hit)
  return found
}

/** Adds the hits that are not there yet. */
function append(found: Found, more: Found): Found {
  const keyOf = ({ butler, id }: FoundHit): string => `${butler}\0${id}`
  for (const [category, hits] of more) {
    const own = found.get(category) ?? []
    const known = new Set(own.map(keyOf))
    found.set(category, [...own, ...hits.filter(hit => known.size < known.add(keyOf(hit)).size)])
  }
  return found
}

/** The corrected query, with the accents that its words have in the results. */
function spell(words: QueryWord[], { replacements }: Correction, hits: FoundHit[]): string {
  const text = hits.slice(0, 20).map(hit => `${hit.title} ${hit.passage}`).join(' ')
  const folded = new FoldedText(text)
  return words.map(({ typed }, at) => {
    const word = replacements[at]
    const [place] = word ? folded.find({ text: word, place: 'start' }) : []
    return place ? text.slice(...place).toLowerCase() : word ?? typed
  }).join(' ')
}
