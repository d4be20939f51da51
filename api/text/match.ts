// What a search looks for, and the rules that say so to the index.
import { type FieldForm, type FieldRole, FIELDS, fieldsOf } from './fields.ts'
import { foldCase } from './literal.ts'
import type { Form, Word } from './words.ts'

export type Match =
  /** With `asStored`, markup is matched as it is stored, and not as a reader sees it. */
  | { by: 'literal'; text: string; asStored?: boolean }
  /** Every word is in the row, in any order and field, and none of `without`. */
  | { by: 'words'; words: Word[]; without?: Word[] }

export type WordsMatch = Extract<Match, { by: 'words' }>

/** What a row must have. Only `index/matcher.ts` decides whether it does. */
export interface Rule {
  /** Each of them is in one of `fields`. */
  words: Word[]
  fields: number
  /** One field has all the words, and its text in lower case passes. Any such text has the `nameKey` of `name`. */
  inOneField?: { passes(text: string): boolean; name?: string }
  /** The row has these values in the index's columns. */
  columns?: Record<string, string>
  /** What to highlight, where that is not the query's own words. */
  shown?: Word[]
  /** The row meets none of these. */
  unless?: Rule[]
}

/** A row has the rank of the first tier that it meets. Lower is better. */
export interface Tier extends Rule {
  rank: number
  /** It is only for tables whose titles are names, and not running text. */
  isForNames?: boolean
}

/** For the match in fields of these roles. Its unwanted words count in `wholeRow`. */
export function ruleOf(match: Match, roles: FieldRole[], wholeRow = roles): Rule {
  if (match.by === 'words') {
    const unless = match.without?.map(word => ({ words: [word], fields: fieldsOf(wholeRow) }))
    return { words: match.words, fields: fieldsOf(roles), unless }
  }
  const forms: FieldForm[] = ['plain', match.asStored ? 'stored' : 'shown', 'escaped']
  return { words: [{ text: foldCase(match.text), place: 'phrase' }], fields: fieldsOf(roles, forms) }
}

export function isOfTitle({ fields, columns }: Rule): boolean {
  return !columns && (fields & ~FIELDS.anyTitle) === 0
}

/** Without the forms that are for sources in other languages. */
export function inLanguage<Own extends Match>(match: Own, language: string): Own {
  if (match.by === 'literal') return match
  const isOwn = (form: Form): boolean => (form.language ?? language) === language
  return { ...match, words: match.words.map(word => ({ ...word, forms: word.forms?.filter(isOwn) })) }
}
