// The ranking rules: the ways in which a row can fit a query, best first.
import { type Coverage, coveredRoles, type FieldRole, FIELDS, fieldsOf, ROLES } from './fields.ts'
import { fold, isAscii } from './fold.ts'
import { foldCase, startsWordIn } from './literal.ts'
import { type Match, type Rule, ruleOf, type Tier } from './match.ts'
import { idKeyOfQuery, nameKey } from './names.ts'
import { allWords, narrowedTo, type ParsedQuery, withoutForms } from './query.ts'
import type { Word } from './words.ts'

/** Of `literal` and the verb. A row that has all of a query's words in its title has the first. */
export const RANK = { equalsTitle: 0, startsTitleWord: 1, inTitle: 2, elsewhere: 3 }

/** Of `smart`. The tiers for whole words and their starts take four ranks from `inTitle`, and four from `inRow`. */
export const FIT = {
  /** What people call the row. */
  number: 0,
  isTitle: 1,
  isTitleReordered: 2,
  /** No other row has a key as long as a UUID by chance. */
  longKey: 2.5,
  /** A code or an address is a field's whole value, which says more than a mention in a title. */
  codeIsField: 3,
  inTitle: 4,
  /** One word is its number, and it has the others: `WEB-12`. */
  numberAmongWords: 4.5,
  /** People see a title, and may never see a key. */
  key: 5.25,
  /** Between a title's whole words and their starts. */
  isField: 5.5,
  inRow: 10,
  insideTitleWords: 20,
  insideRowWords: 21,
  asTyped: 22,
  synonymInTitle: 30,
  synonymInRow: 31,
}

/** Added to the rank of an inactive row, and of another reading of the query. Together they are less than lies between two tiers. */
export const INACTIVE_HANDICAP = 0.125
const READING_HANDICAP = 0.0625
const LONG_KEY = 16
/** A shorter number in a field is more likely a quantity. */
const SHORTEST_CODE = 4

/** Whether a row with this rank has the query's words whole, as they were typed. */
export function hasWholeWords(rank: number): boolean {
  return tierOf(rank) <= FIT.isField || [FIT.inRow, FIT.inRow + 1].includes(tierOf(rank))
}

/** Whether a row with this rank has the words of a corrected query side by side. */
export function hasWordsTogether(rank: number): boolean {
  return tierOf(rank) <= FIT.inTitle || [FIT.isField, FIT.inRow].includes(tierOf(rank))
}

/** The rank without any handicap. */
export function tierOf(rank: number): number {
  return Math.floor(4 * rank) / 4
}

/** The spec's order. A title that is running text has only one rank, `proseRank`. */
export function plainTiers(match: Match, coverage: Coverage | undefined, proseRank?: number): Tier[] {
  const roles = coveredRoles(coverage)
  const inTitle = ruleOf(match, ['title'], roles)
  const elsewhere = roles.length > 1 ? [{ rank: RANK.elsewhere, ...ruleOf(match, roles) }] : []
  if (proseRank !== undefined || match.by === 'words')
    return [{ rank: proseRank ?? RANK.equalsTitle, ...inTitle }, ...elsewhere]

  const text = foldCase(match.text)
  return [
    { ...inTitle, rank: RANK.equalsTitle, inOneField: { passes: title => title === text, name: text } },
    {
      ...inTitle,
      rank: RANK.startsTitleWord,
      words: [{ text, place: 'phrase start' }],
      inOneField: { passes: title => startsWordIn(title, text) },
    },
    { ...inTitle, rank: RANK.inTitle },
    ...elsewhere,
  ]
}

type Worded = Pick<ParsedQuery, 'text' | 'without'> & { words: Word[] }

/** The order of `smart`, over all readings of the query. */
export function smartTiers(query: ParsedQuery): Tier[] {
  const ofReadings = query.readings.flatMap(reading =>
    tiersFor(reading)
      .filter(({ rank }) => hasWholeWords(rank))
      .map(tier => ({ ...tier, rank: tier.rank + READING_HANDICAP, shown: narrowedTo('whole', reading.words) })),
  )
  return [...tiersFor(query), ...ofReadings].sort((a, b) => a.rank - b.rank)
}

/** For one reading. A query that has been corrected is nobody's id, and was not typed so. */
export function tiersFor(query: Worded, isCorrected?: 'corrected'): Tier[] {
  const { text, without } = query
  const having = (words: Word[], roles: FieldRole[]): Rule => ruleOf(allWords({ words, without }), roles, ROLES)
  const typed = withoutForms(['synonym'], query.words)
  const whole = narrowedTo('whole', withoutForms(['inflection'], typed))

  const together = fold(foldCase(text)).replace(/\s+/g, ' ')
  const hasPhrase = without.length === 0 && together !== '' && !(typed.length === 1 && together === typed[0]?.text)
  const graded: (Word[] | false)[] = [
    hasPhrase && [{ text: together, place: 'whole' }],
    whole,
    hasPhrase && !isCorrected && [{ text: together, place: 'start' }],
    narrowedTo('start', typed),
  ]
  const gradedFrom = (first: number, roles: FieldRole[]): Tier[] =>
    graded.flatMap((words, step) => (words ? { rank: first + step, ...having(words, roles) } : []))
  const hasSynonyms = query.words.some(({ forms }) => forms?.some(({ kind }) => kind === 'synonym'))

  const tiers: (Tier | false)[] = [
    ...(isCorrected || without.length > 0 ? [] : idTiers(text, whole)),
    ...(without.length > 0 ? [] : nameTiers(foldCase(text), whole)),
    ...gradedFrom(FIT.inTitle, ['title']),
    ...gradedFrom(FIT.inRow, ROLES),
    { rank: FIT.insideTitleWords, ...having(typed, ['title']) },
    { rank: FIT.insideRowWords, ...having(typed, ROLES) },
    ...(isCorrected ? [] : asTypedTiers(text, without.length > 0)),
    hasSynonyms && { rank: FIT.synonymInTitle, ...having(query.words, ['title']) },
    hasSynonyms && { rank: FIT.synonymInRow, ...having(query.words, ROLES) },
  ]
  return tiers.filter(tier => tier !== false).sort((a, b) => a.rank - b.rank)
}

function idTiers(text: string, words: Word[]): Tier[] {
  const id = idKeyOfQuery(text)
  const among = words.flatMap(word => {
    const others = words.filter(other => other !== word)
    if (others.length === 0 || !/^\d+$/.test(word.text)) return []
    return { rank: FIT.numberAmongWords, words: others, fields: FIELDS.shown, columns: { number: word.text } }
  })
  if (id === undefined) return among
  const byKey = { rank: id.length < LONG_KEY ? FIT.key : FIT.longKey, words: [], fields: 0, columns: { id } }
  return [{ rank: FIT.number, words: [], fields: 0, columns: { number: id } }, byKey, ...among]
}

/** One field is the query, and no more. A name's key leaves out symbols and a phone number's prefix, so the words count too. */
export function nameTiers(name: string, words: Word[]): Tier[] {
  const [key, reorderedKey] = [nameKey(name), nameKey(name, true)]
  if (key === '') return []
  const isName = { name, passes: (field: string) => nameKey(field) === key }
  const isReordered = { name, passes: (field: string) => nameKey(field, true) === reorderedKey }
  const ofField = /[\p{Nd}@]/u.test(name) && key.length >= SHORTEST_CODE ? FIT.codeIsField : FIT.isField
  const tiers = [
    { rank: FIT.isTitle, words, fields: FIELDS.title, inOneField: isName },
    ...(words.length > 1 ? [{ rank: FIT.isTitleReordered, words, fields: FIELDS.title, inOneField: isReordered }] : []),
    { rank: ofField, words, fields: fieldsOf(['body', 'meta']), inOneField: isName },
  ]
  return tiers.map(tier => ({ ...tier, isForNames: true }))
}

/** For the rows that have the query as it is typed, and yet do not match by its words. */
function asTypedTiers(text: string, hasUnwanted: boolean): Tier[] {
  const anywhere = ruleOf({ by: 'literal', text }, ROLES)
  // `rm -rf` is then meant as it stands.
  if (hasUnwanted) {
    return [
      { ...anywhere, rank: FIT.isTitle, fields: FIELDS.title },
      { ...anywhere, rank: FIT.codeIsField },
    ]
  }
  // Beyond ASCII, folding can join the query's first or last character to its neighbour in a text.
  return [{ ...anywhere, rank: FIT.asTyped, ...(isAscii(text) && { fields: FIELDS.escaped }) }]
}
