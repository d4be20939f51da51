// How well a row fits a query. A ladder lists the ways to fit, best first, and a row has the rank of the first that it meets.
import { BETWEEN_FIELDS, type Document, SHOWN_ZONES, type Zone, type ZoneTexts, zoneTextsOf } from './document.ts'
import { fold, isAscii } from './fold.ts'
import { foldCase } from './literal.ts'
import { hasAll, hasAny, inLanguage, type Match, type WordsMatch } from './match.ts'
import { idKeyOfQuery, nameKey } from './names.ts'
import { allWords, narrowedTo, type ParsedQuery, withoutForms } from './query.ts'
import { SearchedText, type Word } from './words.ts'

export interface Rung {
  rank: number
  match: Match
  zones: Zone[]
  /** One field of those zones is this name, and no more. With a `reorderedKey`, its words may be in any order. */
  name?: { text: string; key: string; reorderedKey?: string }
}

export interface Ladder {
  by: 'fit'
  /** The row whose id has this key comes before all. */
  id?: string
  rungs: Rung[]
  /** Every row on a rung matches one of these. */
  widest: Match[]
}

/** Lower is better. The rungs for whole words and their starts take four ranks from `inTitle`, and four from `inRow`. */
export const FIT = {
  id: 0,
  isTitle: 1,
  isTitleReordered: 2,
  /** A code or an address is a field's whole value, which says more than a mention in a title. */
  codeIsField: 3,
  inTitle: 4,
  /** Between a title's whole words and their starts. */
  isField: 5.5,
  inRow: 10,
  insideTitleWords: 20,
  insideRowWords: 21,
  asTyped: 22,
  synonymInTitle: 30,
  synonymInRow: 31,
}

/** Whether a row with this rank has the query's words whole, as they were typed. */
export function hasWholeWords(rank: number): boolean {
  return rank <= FIT.isField || rank === FIT.inRow || rank === FIT.inRow + 1
}

/** Whether a row with this rank has the words of a corrected query side by side. */
export function hasWordsTogether(rank: number): boolean {
  return rank <= FIT.inTitle || rank === FIT.isField || rank === FIT.inRow
}

const TITLE: Zone[] = ['title']

/** A query that has been corrected is nobody's id, and was not typed so. */
export function ladderOf(
  query: Pick<ParsedQuery, 'text' | 'without'> & { words: Word[] },
  isCorrected?: 'corrected',
): Ladder {
  const { text, without } = query
  const matching = (words: Word[]): WordsMatch => allWords({ words, without })
  const typed = withoutForms(['synonym'], query.words)
  const whole = matching(narrowedTo('whole', withoutForms(['inflection'], typed)))
  const starts = matching(narrowedTo('start', typed))
  const sideBySide = (place: 'whole' | 'start'): WordsMatch | undefined => {
    const together = fold(foldCase(text)).replace(/\s+/g, ' ')
    const isOneWord = typed.length === 1 && together === typed[0]?.text
    return isOneWord || without.length > 0 || together === '' || (isCorrected && place === 'start')
      ? undefined
      : matching([{ text: together, place }])
  }
  const graded = (first: number, zones: Zone[]): Rung[] =>
    [sideBySide('whole'), whole, sideBySide('start'), starts].flatMap((match, step) =>
      match ? { rank: first + step, match, zones } : [],
    )
  const literal: Match = { by: 'literal', text }
  const rungs: Rung[] = [
    ...nameRungs(text, whole),
    ...graded(FIT.inTitle, TITLE),
    ...graded(FIT.inRow, SHOWN_ZONES),
    { rank: FIT.insideTitleWords, match: matching(typed), zones: TITLE },
    { rank: FIT.insideRowWords, match: matching(typed), zones: SHOWN_ZONES },
    { rank: FIT.synonymInTitle, match: allWords(query), zones: TITLE },
    { rank: FIT.synonymInRow, match: allWords(query), zones: SHOWN_ZONES },
  ]
  if (isCorrected) return { by: 'fit', rungs: distinct(rungs), widest: [allWords(query)] }
  const id = without.length > 0 ? undefined : idKeyOfQuery(text)
  return {
    by: 'fit',
    id,
    rungs: distinct([...rungs, ...asTypedRungs(literal, without.length > 0)]),
    widest: [allWords(query), literal],
  }
}

function nameRungs(query: string, match: WordsMatch): Rung[] {
  const text = foldCase(query)
  const name = { text, key: nameKey(text) }
  if (name.key === '' || match.without?.length) return []
  return [
    { rank: FIT.isTitle, match, zones: TITLE, name },
    ...(match.words.length > 1
      ? [{ rank: FIT.isTitleReordered, match, zones: TITLE, name: { reorderedKey: nameKey(text, true), ...name } }]
      : []),
    { rank: /[\p{Nd}@]/u.test(text) ? FIT.codeIsField : FIT.isField, match, zones: ['body', 'meta'], name },
  ]
}

/** For the rows that have the query as it is typed, and yet do not match by its words. */
function asTypedRungs(match: Match & { by: 'literal' }, hasUnwanted: boolean): Rung[] {
  // `rm -rf` is then meant as it stands.
  if (hasUnwanted) {
    return [
      { rank: FIT.isTitle, match, zones: TITLE },
      { rank: FIT.codeIsField, match, zones: ['body', 'meta', 'printed'] },
    ]
  }
  // Beyond ASCII, folding can join the query's first or last character to its neighbour in a text.
  return [{ rank: FIT.asTyped, match, zones: isAscii(match.text) ? ['printed'] : [...SHOWN_ZONES, 'printed'] }]
}

/** In order, and without those that ask no less than an earlier one, which no row could reach. */
function distinct(rungs: Rung[]): Rung[] {
  const firsts = new Map<string, Rung>()
  for (const rung of rungs.toSorted((a, b) => a.rank - b.rank)) {
    const key = JSON.stringify({ ...rung, rank: 0 })
    if (!firsts.has(key)) firsts.set(key, rung)
  }
  return [...firsts.values()]
}

/** As one table climbs it. Running text is nobody's name, so there a title that equals the query counts no more than one that has it. */
export function ladderFor(ladder: Ladder, language: string, isProse: boolean): Ladder {
  const rungs = ladder.rungs.filter(({ name }) => !(isProse && name))
  return {
    ...ladder,
    rungs: rungs.map(rung => ({ ...rung, match: inLanguage(rung.match, language) })),
    widest: ladder.widest.map(match => inLanguage(match, language)),
  }
}

/** Gives a document's rank, or undefined if it is on no rung. */
export function climber({ id, rungs }: Ladder): (document: Document) => number | undefined {
  return document => {
    if (id && document.id === id) return FIT.id
    const texts = zoneTextsOf(document)
    return rungs.find(rung => isOn(rung, texts))?.rank
  }
}

export function isOn({ match, zones, name }: Rung, texts: ZoneTexts): boolean {
  if (match.by === 'literal') return zones.some(zone => texts(zone).lowered.includes(foldCase(match.text)))
  if (!name) return hasAll(texts, zones, match.words) && !hasAny(texts, SHOWN_ZONES, match.without)
  const isInAnyOrder = name.reorderedKey !== undefined
  const isName = (field: string): boolean => {
    if (nameKey(field, isInAnyOrder) !== (name.reorderedKey ?? name.key)) return false
    // A key leaves out symbols and a phone number's prefix, and those must not come from another field.
    const searched = new SearchedText(field)
    return match.words.every(word => searched.has(word))
  }
  const fieldsOf = (zone: Zone): string[] =>
    zone === 'title' ? [texts(zone).lowered] : texts(zone).lowered.split(BETWEEN_FIELDS)
  return zones.flatMap(fieldsOf).some(isName)
}
