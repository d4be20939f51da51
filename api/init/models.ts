// The tables as things that refer to one another.
import type { TableName } from '../core/description.ts'
import type { SurveyedTable } from '../core/survey.ts'
import { type Column, describeColumn } from './columns.ts'
import type { ContentType, Framework } from './framework.ts'
import { singular, snakeCase } from './names.ts'

export interface Model {
  table: SurveyedTable
  /** In snake case, without a framework's prefix. */
  name: string
  /** What one row is. */
  noun: string
  /** Those that the role may read, and that are not withheld. */
  columns: Column[]
  allColumns: Column[]
  /** Empty if nothing that can be read identifies a row. */
  key: Column[]
  /** Exact for a table that fits in the sample. */
  rowCount: number | null
  contentType: ContentType | undefined
  references: Reference[]
  referrers: Reference[]
}

export interface Reference {
  from: Model
  column: Column
  to: Model
  /** All the columns of its key, and those of `to` that they hold. */
  columns: string[]
  keys: string[]
  /** A hint is a part of a table's name, as `repo_id` has, or a word such as `author`. */
  basis: 'foreign key' | 'its name' | 'a hint'
  /** By a path. That takes keys which the role may read, and a foreign key or a guess that the sample bears out. */
  canBeFollowed: boolean
  /** It says whose the row is in a database of many tenants, and so tells nothing about the row itself. */
  isTenancy: boolean
}

export const TENANT_KEY = /^(tenant|organi[sz]ation|org|workspace|account|company|team|site|store|shop)_?(id|uuid)$/

export function isTenantKey({ words, kind }: Column): boolean {
  return (TENANT_KEY.test(words) || words === 'tenant') && ['integer', 'uuid', 'text'].includes(kind)
}

/** An account or a team is as often just a parent, and is no reason to tie other tables to it. */
export function isSureTenantKey(column: Column): boolean {
  return isTenantKey(column) && /^(tenant|org|workspace|company)/.test(column.words)
}

/** What a row belongs to or is about, apart from its tenant and from rows of its own table. */
export function parentsOf(model: Model): Reference[] {
  return model.references.filter(({ to, isTenancy }) => to !== model && !isTenancy)
}

/** The columns that say something of their own. */
export function ownColumnsOf({ columns, references }: Model): Column[] {
  return columns.filter(column => !references.some(reference => reference.column === column) && !isTenantKey(column))
}

export function isReferredTo(model: Model): boolean {
  return model.referrers.some(({ from }) => from !== model)
}

/** As `order_details` is after `orders`. */
export function isNamedAfter(model: Model, owner: Model): boolean {
  return wordsOf(model).startsWith(owner.noun) && model.noun !== owner.noun
}

export function wordsOf({ name }: Model): string {
  return name.split('_').map(singular).join('_')
}

export function fullName({ schema, name }: TableName): string {
  return `${schema}.${name}`
}

/** With no references yet. */
export function toModel(table: SurveyedTable, framework: Framework, sampleRows: number): Model {
  const name = snakeCase(framework.nameOf?.(table) ?? table.name)
  const choices = new Map(Object.entries(framework.choicesOf?.(table) ?? {}))
  const allColumns = table.columns.map(column => describeColumn(column, table, choices.get(column.name)))
  const columns = allColumns.filter(({ isReadable, withheldAs }) => isReadable && !withheldAs)
  const [sampled] = table.sample?.values() ?? []
  const isWhole = sampled !== undefined && sampled.length < sampleRows
  return {
    table,
    name,
    noun: singular(name),
    columns,
    allColumns,
    key: keyColumns(table, columns),
    rowCount: isWhole ? sampled.length : Math.max(table.rowCount ?? 0, sampled?.length ?? 0) || null,
    contentType: framework.contentTypeOf?.(table),
    references: [],
    referrers: [],
  }
}

/** The shortest key, and of those the primary one. */
function keyColumns({ primaryKey, uniqueKeys }: SurveyedTable, columns: Column[]): Column[] {
  const keys = [primaryKey, ...uniqueKeys].flatMap(names => {
    const key = names.flatMap(name => columns.filter(column => column.name === name && column.kind !== 'binary'))
    const isUsable = key.length === names.length && (names === primaryKey || key.every(({ isRequired }) => isRequired))
    return isUsable && key.length > 0 ? [key] : []
  })
  return keys.sort((a, b) => a.length - b.length)[0] ?? []
}

export function canRead({ columns }: Model, names: string[]): boolean {
  return names.every(name => columns.some(column => column.name === name))
}
