// The tables as things that refer to one another.
import type { TableName } from '../core/description.ts'
import type { ForeignKey, SurveyedTable } from '../core/survey.ts'
import { type Column, describeColumn } from './columns.ts'
import type { Framework } from './framework.ts'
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
  /** By a path. That takes a foreign key which the role may read, and not just a column that is named like one. */
  canBeFollowed: boolean
  /** It says whose the row is in a database of many tenants, and so tells nothing about the row itself. */
  isTenancy: boolean
}

const TENANT_KEY = /^(tenant|organi[sz]ation|org|workspace|account|company|team|site|store|shop)_?(id|uuid)$/

export function isTenantKey({ words, kind }: Column): boolean {
  return (TENANT_KEY.test(words) || words === 'tenant') && ['integer', 'uuid', 'text'].includes(kind)
}

/** An account or a team is as often just a parent, and is no reason to tie other tables to it. */
export function isSureTenantKey(column: Column): boolean {
  return isTenantKey(column) && /^(tenant|org|workspace)/.test(column.words)
}

export function modelsOf(tables: SurveyedTable[], framework: Framework, sampleRows: number): Model[] {
  const models = tables.map(table => toModel(table, framework, sampleRows))
  const byNoun = new Map(models.filter(isReferable).map(model => [`${model.table.schema}\0${model.noun}`, model]))
  const byName = new Map(models.map(model => [keyOf(model.table), model]))

  for (const from of models) {
    for (const column of from.columns) {
      const declared = foreignKeyOn(column, from.table)
      const named = byNoun.get(`${from.table.schema}\0${/^(.+)_id$/.exec(column.words)?.[1]}`)
      const fits = named !== from && named?.key[0]?.kind === column.kind
      const to = declared ? byName.get(keyOf(declared.table)) : fits ? named : undefined
      if (!to) continue
      const { columns, keys } = declared ?? { columns: [column.name], keys: to.key.map(({ name }) => name) }
      const canBeFollowed = declared !== undefined && canRead(from, columns) && canRead(to, keys)
      const reference = { from, column, to, columns, keys, canBeFollowed, isTenancy: false }
      from.references.push(reference)
      to.referrers.push(reference)
    }
  }
  for (const { referrers } of models) {
    const byTenantKey = referrers.filter(({ column }) => isTenantKey(column))
    // In a small database, an account or a company is more likely just a parent.
    const isEverywhere = byTenantKey.length >= Math.max(5, models.length / 2)
    for (const reference of byTenantKey)
      reference.isTenancy = isEverywhere || reference.column.words.startsWith('tenant')
  }
  return models
}

/** What a row belongs to or is about, apart from its tenant and from rows of its own table. */
export function parentsOf(model: Model): Reference[] {
  return model.references.filter(({ to, isTenancy }) => to !== model && !isTenancy)
}

/** The columns that say something of their own. */
export function ownColumnsOf({ columns, references }: Model): Column[] {
  return columns.filter(column => !references.some(reference => reference.column === column) && !isTenantKey(column))
}

export function fullName({ schema, name }: TableName): string {
  return `${schema}.${name}`
}

function toModel(table: SurveyedTable, framework: Framework, sampleRows: number): Model {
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

/** A key of several columns goes by its last one that is not the tenant's, as `(tenant_id, order_id)` by `order_id`. */
function foreignKeyOn(column: Column, { foreignKeys }: SurveyedTable): ForeignKey | undefined {
  const having = foreignKeys.filter(({ columns }) => columns.includes(column.name))
  const single = having.find(({ columns }) => columns.length === 1)
  const [only] = having.length === 1 ? having : []
  const last = only?.columns.findLast(name => !TENANT_KEY.test(snakeCase(name)))
  return single ?? (last === column.name ? only : undefined)
}

export function canRead({ columns }: Model, names: string[]): boolean {
  return names.every(name => columns.some(column => column.name === name))
}

function isReferable({ key, table }: Model): boolean {
  return key.length === 1 && !table.isView
}

function keyOf({ schema, name }: TableName): string {
  return `${schema}\0${name}`
}
