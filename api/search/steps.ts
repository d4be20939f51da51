import type { MatchedBy } from '../contract/answers.ts'
import { type Filters, type Query, ranker } from '../core/query.ts'
import type { Cursor, Table } from '../core/source.ts'
import type { Coverage, Document } from '../text/document.ts'
import { climber, FIT, type Ladder, ladderFor, ladderOf } from '../text/fit.ts'
import { inLanguage, type Match, matcher } from '../text/match.ts'
import { allWords, type ParsedQuery } from '../text/query.ts'

/** Less than lies between any two rungs. */
export const KIND_HANDICAP = 0.25

/** One way to read the query, and so to find rows and to rank them. */
export interface Step {
  /** `words` stands for `literal` too, in a step that finds both. */
  matchedBy: MatchedBy
  coverage?: Coverage
  candidates(table: Table, filters: Filters): Cursor
  /** The rank of a row that was offered with this one, or undefined if it turns out not to match. */
  rankOf(document: Document, table: Table, offered: number): number | undefined
  /** What to highlight in a row. */
  matchIn(document: Document, table: Table): Match
  /** How well a row with this rank fits beside those of other categories and steps. Lower is better. */
  fitOf?(document: Document, table: Table, rank: number): number
}

/** What a door may ask of every step. */
export type StepOptions = Pick<Query, 'coverage' | 'except' | 'proseRank' | 'from'>

export function matchStep(match: Match, matchedBy: MatchedBy, options: StepOptions = {}): Step {
  const forTable = perKindOfTable((language, isProse) => {
    const query = {
      match: inLanguage(match, language),
      ...options,
      except: options.except?.map(own => inLanguage(own, language)),
    }
    return { query, rankOf: ranker(query, isProse) }
  })
  return {
    matchedBy,
    coverage: options.coverage,
    candidates: (table, filters) => table.candidates(Object.assign({}, filters, forTable(table).query)),
    rankOf: (document, table) => forTable(table).rankOf(document),
    matchIn: (_, table) => forTable(table).query.match,
  }
}

/** `handicap` is added to its rows' ranks where they are compared with those of other steps. */
export function ladderStep(ladder: Ladder, matchedBy: MatchedBy, handicap = (): number => 0): Step {
  const forTable = perKindOfTable((language, isProse) => {
    const match = ladderFor(ladder, language, isProse)
    const asTyped = match.widest.find(({ by }) => by === 'literal')
    const words = match.widest.flatMap(own => (own.by === 'words' ? own.words : []))
    return { match, rankOf: climber(match), asTyped, hasAsTyped: asTyped && matcher(asTyped), words }
  })
  return {
    matchedBy,
    candidates: (table, filters) => table.candidates({ match: forTable(table).match, ...filters }),
    rankOf: (document, table) => forTable(table).rankOf(document),
    matchIn(document, table) {
      const { asTyped, hasAsTyped, words } = forTable(table)
      return asTyped && hasAsTyped?.(document) !== undefined ? asTyped : { by: 'words', words }
    },
    fitOf(_, table, rank) {
      // Running text that mentions a name comes after every record that is called so.
      const isMention = table.proseTitle !== undefined && matchedBy !== 'ranked' && rank < FIT.inRow
      return handicap() + (isMention ? FIT.inRow - 1 + rank / FIT.inRow : rank)
    },
  }
}

/** For the rest of a query that starts with its category's name. A row that has all of the query fits a little better. */
export function kindStep(rest: ParsedQuery): Step {
  return {
    ...ladderStep(ladderOf(rest), 'words', () => KIND_HANDICAP),
    matchIn: (_, { language }) => inLanguage(allWords(rest), language),
  }
}

/** Works something out once for all the tables that it is the same for. */
function perKindOfTable<Value>(workOut: (language: string, isProse: boolean) => Value): (table: Table) => Value {
  const known = new Map<string, Value>()
  return ({ language, proseTitle }) => {
    const isProse = proseTitle !== undefined
    const value = known.get(`${language} ${isProse}`) ?? workOut(language, isProse)
    known.set(`${language} ${isProse}`, value)
    return value
  }
}
