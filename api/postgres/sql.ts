import pg from 'pg'
import type { TableName } from './description.ts'

export interface Statement {
  text: string
  values?: unknown[]
}

export const identifier = pg.escapeIdentifier

/** For names from a description, such as a JSON path. Values from a request go through `Parameters`. */
export const literal = pg.escapeLiteral

export function qualified({ schema, name }: TableName): string {
  return `${identifier(schema)}.${identifier(name)}`
}

export function anyOf(conditions: string[]): string {
  return conditions.length > 0 ? `(${conditions.join(' OR ')})` : 'false'
}

export function allOf(conditions: string[]): string {
  return conditions.length > 0 ? `(${conditions.join(' AND ')})` : 'true'
}

/** Collects a statement's bound values. */
export class Parameters {
  readonly values: unknown[] = []
  readonly #placeholders = new Map<string, string>()

  /** The placeholder for `value`; one name is bound once however often it is used. */
  bind(name: string, value: unknown, type: string): string {
    let placeholder = this.#placeholders.get(name)
    if (placeholder === undefined) {
      placeholder = `$${this.values.push(value)}::${type}`
      this.#placeholders.set(name, placeholder)
    }
    return placeholder
  }
}
