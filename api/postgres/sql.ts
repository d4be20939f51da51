import pg from 'pg'
import type { TableName } from './description.ts'

export interface Statement {
  text: string
  values?: unknown[]
  /** Names the text of a statement whose plan is worth keeping. */
  name?: string
  /** The table that it reads, where a lock on that may hold it up. */
  table?: TableName
  /** Its indexes are always the right plan, whatever the table's statistics say. */
  mustUseIndexes?: boolean
}

export const identifier = pg.escapeIdentifier

/** For what comes from a description or the settings, such as a JSON path. Values from a request go through `Parameters`. */
export const literal = pg.escapeLiteral

export function qualified({ schema, name }: TableName): string {
  return `${identifier(schema)}.${identifier(name)}`
}

/** A regular expression that matches just this text. */
export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

export function anyOf(conditions: string[]): string {
  return conditions.length > 0 ? `(${conditions.join(' OR ')})` : 'false'
}

export function allOf(conditions: string[]): string {
  return conditions.length > 0 ? `(${conditions.join(' AND ')})` : 'true'
}

/** Numbers a statement's parameters. Their values come later, by name, so that the text can be used again. */
export class Parameters {
  constructor(
    readonly names: string[] = [],
    private readonly prefix = '',
  ) {}

  /** With no type, it takes that of what it is compared with. */
  bind(name: string, type?: string): string {
    const full = this.prefix + name
    if (!this.names.includes(full)) this.names.push(full)
    return `$${this.names.indexOf(full) + 1}${type ? `::${type}` : ''}`
  }

  /** For a part of the statement whose names others use too. */
  prefixed(prefix: string): Parameters {
    return new Parameters(this.names, prefix)
  }

  pick(values: Record<string, unknown>): unknown[] {
    return this.names.map(name => values[name])
  }
}
