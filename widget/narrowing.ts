import type { OfferedFilter, SourcesResponse } from '../api/contract/answers.ts'
import { isDateBegun, namedDays, startOf } from './dates.ts'

/** What a search can be narrowed by. */
export type Names = Pick<SourcesResponse, 'categories' | 'butlers'>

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
  /** A word such as `in:nowhere`. So does that. */
  unknownCategory?: string
}

/** What one word means. */
interface Reading {
  term?: Omit<Term, 'word'>
  completions?: string[]
  /** As the last word it is still being typed, and neither narrows nor is searched for. */
  isHalf?: boolean
  /** It was meant to narrow, and cannot. */
  fault?: 'impossibleDate' | 'unknownCategory'
}

/** A value in quotes with its name, a phrase, or a plain word; and the space after it. */
const wordPattern = /([^\s":]+:"[^"]*"?|"[^"]*"|\S+)\s*/g

const dateFilters: OfferedFilter[] = ['after', 'before'].map(name => ({ name, values: namedDays }))

/**
 * Takes `in:category`, `@butler`, `name:value` and dates out of the text. One that names nothing, or is in quotes, stays.
 * `chip` is the category that holds if the text names none.
 */
export function narrow(text: string, known: Names, chip?: string): Narrowed {
  const narrowed: Narrowed = { q: '', terms: [], completions: [] }
  for (const { 0: whole, 1: word = '', index } of text.matchAll(wordPattern)) {
    const { term, completions, isHalf, fault } = readWord(word, known)
    if (!text[index + word.length]) {
      narrowed.completions = [...new Set(completions)]
      if (isHalf) break
    }
    if (fault) narrowed[fault] = word
    if (term) narrowed.terms.push({ word, ...term })
    else narrowed.q += whole
  }
  narrowed.q = narrowed.q.trim()
  const isFiltered = narrowed.terms.some(({ parameter }) => parameter !== 'categories')
  if (chip && !valuesOf(narrowed.terms, 'categories').length) {
    narrowed.terms.push({ word: '', parameter: 'categories', value: chip })
  }
  return isFiltered ? withBareCategory(narrowed, known) : narrowed
}

/** In `orders status:paid`, the only text is a category's name, and means its rows. */
function withBareCategory(narrowed: Narrowed, known: Names): Narrowed {
  const { q, terms } = narrowed
  const value = categoryCalled(q, known)
  const isElsewhere = valuesOf(terms, 'categories').some(other => other !== value)
  if (!value || isElsewhere) return narrowed
  const named = q.split(/\s+/).map((word): Term => ({ word, parameter: 'categories', value }))
  return { ...narrowed, q: '', terms: [...terms, ...named] }
}

/** The category with that name or label, give or take a plural's `s`. */
function categoryCalled(text: string, { categories }: Names): string | undefined {
  const singular = (name = ''): string => asTyped(name).replaceAll('_', '-').replace(/ies$/, 'y').replace(/s$/, '')
  const wanted = singular(text)
  const found =
    categories.find(({ name }) => asTyped(name) === asTyped(text)) ??
    categories.find(({ name, label }) => wanted && [singular(name), singular(label)].includes(wanted))
  return found?.name
}

function readWord(word: string, known: Names): Reading {
  const typed = word.toLowerCase()
  if (typed.startsWith('in:')) return readCategory(typed.slice(3), known)
  if (typed.startsWith('@')) return readButler(typed.slice(1), known)
  return readFilter(
    word,
    known.categories.flatMap(({ filters = [] }) => filters),
  )
}

/** What follows `in:`. The start of a name is enough where only one starts so. */
function readCategory(typed: string, known: Names): Reading {
  const names = known.categories.map(({ name }) => name)
  const begun = names.filter(name => asTyped(name).startsWith(typed))
  const value = categoryCalled(typed, known) ?? (typed && begun.length === 1 ? begun[0] : undefined)
  const term: Reading['term'] = value ? { parameter: 'categories', value } : undefined
  if (value && asTyped(value) === typed) return { term }
  const completions = begun.map(name => `in:${asTyped(name)}`)
  const fault = !value && names.length ? 'unknownCategory' : undefined
  return { term, completions, isHalf: begun.length > 0, fault }
}

/** What follows `@`. Half of a name may be somebody's handle, and so is searched for. */
function readButler(typed: string, { butlers }: Names): Reading {
  const value = butlers.find(name => asTyped(name) === typed)
  if (value) return { term: { parameter: 'butlers', value } }
  return { completions: butlers.filter(name => asTyped(name).startsWith(typed)).map(name => `@${asTyped(name)}`) }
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
  return { completions, isHalf: isHalf || isDateBegun(value), fault: /^\d/.test(value) ? 'impossibleDate' : undefined }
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

export function withoutTerms(text: string, terms: Term[]): string {
  return text.replace(wordPattern, (whole, word: string) => (terms.some(term => term.word === word) ? '' : whole))
}

function asTyped(name: string): string {
  return name.toLowerCase().replaceAll(' ', '-')
}
