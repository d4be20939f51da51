// What a column is good for, by its name, its kind and a sample of its values.
import type { SurveyedColumn, SurveyedTable } from '../core/survey.ts'
import type { Format } from '../text/formats/formats.ts'
import { guessFormat } from '../text/formats/guess.ts'
import { isCredential } from './credentials.ts'
import { endingIn, holding, snakeCase } from './names.ts'

export interface Column extends SurveyedColumn {
  /** Its name in snake case. */
  words: string
  /** Those of the sample that are not empty. */
  values: string[]
  /** The share of sampled rows that have a value. With no rows to go by, this and the next are 1. */
  filled: number
  /** The share of values that differ. */
  variety: number
  isUnique: boolean
  /** Why it is neither searched nor shown, if it is not. */
  withheldAs: 'credentials or ciphertext' | 'private' | undefined
  /** The stored value of each label, if the framework tells. */
  choices: Record<string, string> | undefined
  format: Format | undefined
}

export const STATUS = endingIn('status state stage')
export const CLASS = endingIn('status state stage type kind role priority severity tier visibility category channel')
export const ADDRESS = holding(String.raw`address\d? street city town region state country zip zipcode postal postcode`)
export const PHONE = holding('phone telephone mobile fax extension')
export const PROSE = endingIn('body text content message comments? notes? memo description desc summary remarks? bio')

/** Files, and what only a program reads. */
const TECHNICAL = endingIn(`
  base64 bytes blob checksum fingerprint signature etag public_key css colou?rs? user_agent ip ip_address
  (photo|picture|image|avatar|logo|icon|thumbnail|file)(_(url|path|key))? (mime|content)_type
  \\w+_currency time_?zone locale format prefix settings config configuration options preferences flags permissions limits payload
  (lower|normali[sz]ed)_\\w*(name|email|title)`)

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i
/** Base64 or hexadecimal, too long for a code that someone would type. */
const ENCODED =
  /^data:[\w/+.-]+;base64,|^(?=.*\d)[\w+/=]{40,}$|^[A-Za-z\d+/]{20,}==?$|^([A-Za-z\d+/]{60,}\r?\n)+[\w+/=]*\s*$/

const PRIVATE_TEXT =
  /^(private|confidential|internal|draft|unpublished)_(?!(id|name|code|number|ref|reference|sku)$)|_draft$|^draft$/

export function describeColumn(column: SurveyedColumn, table: SurveyedTable, choices: Column['choices']): Column {
  const { name, kind } = column
  const sampled = table.sample?.get(name) ?? []
  const values = sampled.flatMap(value => (value?.trim() ? value : []))
  const mayHoldText = ['text', 'json', 'list'].includes(kind)
  const isPrivate = mayHoldText && PRIVATE_TEXT.test(snakeCase(name))
  return {
    ...column,
    choices,
    words: snakeCase(name),
    values,
    filled: sampled.length > 0 ? values.length / sampled.length : 1,
    variety: values.length > 0 ? new Set(values).size / values.length : 1,
    isUnique: [table.primaryKey, ...table.uniqueKeys].some(key => key.length === 1 && key[0] === name),
    withheldAs: isCredential(column, values, table) ? 'credentials or ciphertext' : isPrivate ? 'private' : undefined,
    format: mayHoldText && kind !== 'list' ? guessFormat(values, kind === 'json') : undefined,
  }
}

/** It holds words that a person wrote or would look for. */
export function isText(column: Column): boolean {
  if (column.format) return true
  return ['text', 'json', 'list'].includes(column.kind) && !TECHNICAL.test(column.words) && !mostly(column, ENCODED)
}

/** It can stand in a line of the palette. */
export function isShortText(column: Column): boolean {
  const { kind, format, values } = column
  if (format === 'translations') return true
  const long = values.filter(value => value.length > 120 || value.includes('\n'))
  return kind === 'text' && isText(column) && !format && !isGenerated(column) && long.length <= values.length / 2
}

/** A UUID, CUID or the like, which nobody knows by heart. */
export function isGenerated(column: Column): boolean {
  if (column.kind !== 'text') return column.kind === 'uuid'
  if (column.values.length === 0) return column.words === 'id'
  return mostly(column, UUID) || mostly(column, /^(?=.*\d)(?=.*[a-z])[a-z\d_]{20,}$/i)
}

/** A number or UUID by which a row is known outside the database. */
export function isIdentifier({ kind, words, isUnique }: Column): boolean {
  if (kind === 'uuid') return isUnique || /^((public|external)_(id|uuid)|[ug]uid)$/.test(words)
  if (kind !== 'integer' || holding('version position order_by sort rank page line').test(words)) return false
  return isUnique || endingIn('number no nr num code sku ean isbn reference external_id zip phone').test(words)
}

/** It sorts rows into a few classes. */
export function isClassifier(column: Column): boolean {
  const { kind, words, values, variety, isUnique } = column
  if (kind === 'enum' || kind === 'boolean') return true
  if (isUnique || !(kind === 'integer' || isShortText(column)) || column.format) return false
  const isSampled = values.length >= 30
  if (kind === 'text' && endingIn('country').test(words)) return true
  if (CLASS.test(words)) return !isSampled || variety <= 0.5
  if (!isSampled) return false
  if (kind === 'integer') {
    const isCount = holding('id count quantity qty number num level version position total amount').test(words)
    return !isCount && new Set(values).size === 2 && values.every(value => value === '0' || value === '1')
  }
  const isOtherwiseKnown = [ADDRESS, PHONE, PROSE, endingIn('id name title email')].some(known => known.test(words))
  return !isOtherwiseKnown && variety <= 0.1 && new Set(values).size > 1 && values.every(value => value.length <= 30)
}

function mostly({ values }: Column, pattern: RegExp): boolean {
  return values.filter(value => pattern.test(value.slice(0, 2000))).length > values.length / 2
}
