// `ranked`: rows that have the stem of any word of the query, best first.
import type { Row } from '../core/row.ts'
import { textsIn } from '../core/searched-fields.ts'
import type { Table } from '../core/source.ts'
import { activeFirst, bestByScore, type Scores } from '../index/best-docs.ts'
import { bm25, shares, type Stem } from '../index/bm25.ts'
import { camelPartsOf } from '../text/camel-case.ts'
import { coveredRoles, type FieldRole, FIELDS, fieldsOf } from '../text/fields.ts'
import { fold } from '../text/fold.ts'
import { foldCase } from '../text/literal.ts'
import { isOfTitle, type Rule, ruleOf, type WordsMatch } from '../text/match.ts'
import { narrowedTo, type ParsedQuery } from '../text/query.ts'
import { allWordsOf } from '../text/respellings.ts'
import { loadStemmer, type Stemmer } from '../text/stems.ts'
import { nameTiers } from '../text/tiers.ts'
import type { Form } from '../text/words.ts'
import type { Step, StepOptions } from './steps.ts'

/** A query's stems, in each table's language. */
export class QueryStems {
  readonly #byLanguage = new Map<string, { stemmer: Stemmer; stems: string[] }>()

  constructor(private readonly text: string) {}

  /** None if the query has only stop words. The methods below need this to have been asked for their table. */
  async of({ language }: Table): Promise<Stem[]> {
    const stemmer = await loadStemmer(language)
    const stems = stemmer.stemsIn(this.text)
    this.#byLanguage.set(language, { stemmer, stems })
    const joined = stemmer.joinedStemsIn(this.text)
    return stems.map(text => ({ text, parts: joined.get(text) ?? [] }))
  }

  /** The share of the stems that a text has. */
  shareIn(text: string, table: Table): number {
    const { stemmer, stems = [] } = this.#byLanguage.get(table.language) ?? {}
    const own = new Set(distinctWordsOf(text).flatMap(word => stemmer?.stemsOf(word) ?? []))
    return stems.filter(stem => own.has(stem)).length / Math.max(stems.length, 1)
  }

  /** The words of a text that have one of the stems. */
  wordsIn(text: string, table: Table): WordsMatch {
    const { stemmer, stems = [] } = this.#byLanguage.get(table.language) ?? {}
    const tokens = distinctWordsOf(text).filter(token => stemmer?.stemsOf(token).some(stem => stems.includes(stem)))
    return { by: 'words', words: tokens.map(token => ({ text: fold(token), place: 'whole' })) }
  }
}

function distinctWordsOf(text: string): string[] {
  return [...new Set([...allWordsOf(foldCase(text)), ...camelPartsOf(text).map(part => part.text)])]
}

/** The text whose stems are looked for: the query's words, their irregular forms, and codes that are split or joined otherwise. */
export function rankedText({ text, words, without, readings }: ParsedQuery): string {
  const typed = without.length > 0 ? words.map(word => word.typed) : [text]
  const forms = words
    .flatMap(word => word.forms ?? [])
    .filter(({ kind, place, text: own }) =>
      kind === 'spelling' ? /\d/.test(own) : kind !== 'synonym' && place !== 'stem',
    )
  const parts = words.flatMap(word => camelPartsOf(word.typed))
  return [...typed, ...[...forms, ...parts, ...readings].map(own => own.text)].join('\n')
}

export function synonymsText({ words }: ParsedQuery): string {
  return words
    .flatMap(word => word.forms ?? [])
    .flatMap(({ kind, text }) => (kind === 'synonym' ? text : []))
    .join('\n')
}

/** A row is left out for a word with a `-` before it, unless it has the query as it is typed. */
export function unwantedRules({ text, without }: ParsedQuery, roles: FieldRole[]): Rule[] {
  const unless = [ruleOf({ by: 'literal', text }, roles)]
  return without.map(word => ({ words: [word], fields: fieldsOf(roles), unless }))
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
  { coverage, except = [] }: StepOptions = {},
  text = rankedText(parsed),
): Step {
  const query = new QueryStems(text)
  const roles = coveredRoles(coverage)
  const unless = [...unwantedRules(parsed, roles), ...except.map(match => ruleOf(match, roles))]
  const isOfTyped = scoring === 'bm25' && text === rankedText(parsed)
  // A query of stop words alone still finds the record that is called so.
  const whole = narrowedTo('whole', parsed.words)
  const asName = nameTiers(foldCase(parsed.text), whole)
    .filter(isOfTitle)
    .map(tier => ({ ...tier, shown: whole }))
  const textOf = (row: Row, fields: number): string => textsIn(row, fields).join('\n')
  return {
    matchedBy: 'ranked',
    coverage,
    async best(view, wanted, call) {
      const stems = await query.of(view.table)
      const [first, ...others] = stems.map((stem): Form => ({ text: stem.text, place: 'stemmed', kind: 'inflection' }))
      if (!first) return isOfTyped && view.table.proseTitle === undefined ? activeFirst(view, asName, wanted, call) : []
      // Tags count in a share even where they are not searched, but are no match by themselves.
      const scores =
        scoring === 'share'
          ? await shares(view, stems, coverage === 'names' ? FIELDS.title : FIELDS.shown, call)
          : ((await bm25(view, stems, [FIELDS.shown], call))[0] as Scores)
      return bestByScore(
        view,
        scores,
        { words: [{ ...first, forms: others }], fields: fieldsOf(roles), unless },
        wanted,
        call,
      )
    },
    matchIn: (row, table, { shown }) =>
      shown ? { by: 'words', words: shown } : query.wordsIn(textOf(row, fieldsOf(roles)), table),
    // BM25 goes by each table's own figures, so across tables it only settles ties.
    fitOf(row, table, rank) {
      const inName = table.proseTitle === undefined ? query.shareIn(row.title, table) : 0
      return -1e6 * query.shareIn(textOf(row, FIELDS.shown), table) - 1e3 * inName + rank
    },
  }
}
