import { createHash } from 'node:crypto'
import pg from 'pg'
import type { TableName } from '../../core/description.ts'
import type { User } from '../../core/visible-rule.ts'

export interface Statement {
  text: string
  values?: readonly unknown[]
  /** Names the text of a statement whose plan is worth keeping. */
  name?: string
  /** Its plan is kept only while a connection has few, so that it leaves room for others. */
  givesWay?: boolean
  /** The table that it reads, where a lock on that may hold it up. */
  table?: TableName
  /** Its rows may be more than the network's buffers hold. */
  isLarge?: boolean
  /** Its rows come as arrays. */
  rowMode?: 'array'
  /** Gets its rows while the server still works on later statements, if all before it have succeeded. */
  onRows?(rows: unknown[]): void
}

export const identifier = pg.escapeIdentifier

/** For what comes from a description or the settings, such as a JSON path. Values from a request go through `Parameters`. */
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

/** Collects a statement's parameters. */
export class Parameters {
  readonly values: unknown[] = []

  /** `user` has the values that a `visible` names. Without one, those rules are skipped. */
  constructor(readonly user?: User) {}

  /** With no type, it takes that of what it is compared with. */
  add(value: unknown, type?: string): string {
    return `$${this.values.push(value)}${type ? `::${type}` : ''}`
  }
}

export function preparedNameOf(identity: string): string {
  return createHash('sha256').update(identity).digest('base64url').slice(0, 22)
}
