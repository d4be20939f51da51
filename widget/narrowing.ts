import type { OfferedFilter } from '../api/contract/answers.ts'
import { isDateBegun, namedDays, startOf } from './dates.ts'

/** What a search can be narrowed by. */
export interface Names {
  categories: string[]
  butlers: string[]
  /** Those of every category, so a name may come more than once. */
  filters: OfferedFilter[]
}

type Parameter = 'categories' | 'butlers' | 'filter' | 'after' | 'before'

/** A word that narrows, and what it gives one of the API's parameters. */
export interface Term {
  word: string
  parameter: Parameter
  value: string
}

export interface Narrowed {
  /** The text without its terms. */
  q: string
  terms: Term[]
  /** What the last word could become. One that ends in a colon is only a name. */
  completions: string[]
  /** A word such as `after:2026-02-30`. It stays in `q`. */
  impossibleDate?: string
}

/** What one word means. */
interface Reading {
  term?: Omit<Term, 'word'>
  completions?: string[]
  /** As the last word it is still being typed, and neither narrows nor is searched for. */
  isHalf?: boolean
  isImpossible?: boolean
}

/** A value in quotes with its name, a phrase, or a plain word; and the space after it. */
const wordPattern = /([^\s":]+:"[^"]*"?|"[^"]*"|\S+)\s*/g

const dateFilters: OfferedFilter[] = ['after', 'before'].map(name => ({ name, values: namedDays }))

/** Takes `in:category`, `@butler`, `name:value` and dates out of the text. One that names nothing, or is in quotes, stays. */
export function narrow(text: string, known: Names): Narrowed {
  const narrowed: Narrowed = { q: '', terms: [], completions: [] }
  for (const { 0: whole, 1: word = '', index } of text.matchAll(wordPattern)) {
    const { term, completions, isHalf, isImpossible } = readName(word, known) ?? readFilter(word, known.filters)
    if (!text[index + word.length]) {
      narrowed.completions = [...new Set(completions)]
      if (isHalf) break
    }
    if (isImpossible) narrowed.impossibleDate = word
    if (term) narrowed.terms.push({ word, ...term })
    else narrowed.q += whole
  }
  return { ...narrowed, q: narrowed.q.trim() }
}

/** `in:category` or `@butler`, or the start of one. */
function readName(word: string, known: Names): Reading | undefined {
  const typed = word.toLowerCase()
  if (!/^(in:|@)/.test(typed)) return undefined
  const isCategory = typed[0] !== '@'
  const parameter = isCategory ? 'categories' : 'butlers'
  const wordFor = (name: string): string => (isCategory ? 'in:' : '@') + asTyped(name)
  const value = known[parameter].find(name => wordFor(name) === typed)
  if (value) return { term: { parameter, value } }
  const completions = known[parameter].map(wordFor).filter(other => other.startsWith(typed))
  // Half of an `@` may be a handle.
  return { completions, isHalf: isCategory && completions.length > 0 }
}

/** `name:value`, or the start of one. */
function readFilter(word: string, filters: OfferedFilter[]): Reading {
  const all = [...filters, ...dateFilters]
  const [, typedName = word, value] = /^(.+?):"?(.*?)"?$/.exec(word) ?? []
  const typed = typedName.toLowerCase()
  if (value === undefined) {
    // A path is also found by its last column. Where no filter is offered, the dates' names are not pressed on the user.
    const names = filters.length && word.length > 1 ? all.map(({ name }) => `${asTyped(name)}:`) : []
    return { completions: names.filter(name => `.${name}`.includes(`.${typed}`)) }
  }

  const offered = all.filter(({ name }) => asTyped(name) === typed)
  const [filter] = offered
  if (!filter) return {}
  const { name } = filter
  const listed = offered.flatMap(({ values = [] }) => values)
  const begun = listed.filter(other => other.toLowerCase().startsWith(value.toLowerCase()))
  const exact = listed.includes(value) ? value : begun.find(other => other.length === value.length)
  const completions = exact ? [] : begun.map(other => `${typed}:${/\s/.test(other) ? `"${other}"` : other}`)
  // A column that lists no values may have the very one that was typed.
  const isHalf = !value || (completions.length > 0 && offered.every(({ values }) => values))
  if (!dateFilters.includes(filter)) {
    return {
      completions,
      isHalf,
      term: value ? { parameter: 'filter', value: `${name}:${exact ?? value}` } : undefined,
    }
  }
  const start = startOf(value)
  if (start) return { term: { parameter: name as Parameter, value: start } }
  return { completions, isHalf: isHalf || isDateBegun(value), isImpossible: /^\d/.test(value) }
}

/** The values that the terms give a parameter. */
export function valuesOf(terms: Term[], parameter: Parameter): string[] {
  return terms.flatMap(term => (term.parameter === parameter ? term.value : []))
}

/** The text with a completion in place of its last word. */
export function complete(text: string, completion: string): string {
  const ending = completion.endsWith(':') ? completion : `${completion} `
  return text.replace(wordPattern, (whole, _, index: number) => (text[index + whole.length] ? whole : ending))
}

export function withoutWord(text: string, unwanted: string): string {
  return text.replace(wordPattern, (whole, word: string) => (word === unwanted ? '' : whole))
}

function asTyped(name: string): string {
  return name.toLowerCase().replaceAll(' ', '-')
}
