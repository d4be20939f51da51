// A row's texts, as the index takes them.
import { crc32 } from 'node:zlib'
import { type FieldRole, hasKind, kindOf, type SearchedField } from '../text/fields.ts'
import type { Content, Row } from './row.ts'

export function searchedFieldsOf({ title, titleAsStored, fields }: Row): SearchedField[] {
  const searched: SearchedField[] = []
  const add = (role: FieldRole, { text, printed, stored }: Content, child?: string): void => {
    // JSON's escapes are no part of a title.
    const besides = role === 'title' ? 'body' : role
    const forms: [number, string | undefined][] = stored
      ? [
          [kindOf(role, 'shown'), text],
          [kindOf(role, 'stored'), stored.text],
          [kindOf(besides, 'stored'), stored.printed],
        ]
      : [
          [kindOf(role, 'plain'), text],
          [kindOf(besides, 'escaped'), printed],
        ]
    for (const [kind, own] of forms) if (own) searched.push({ kind, text: own, child })
  }
  add('title', { ...titleAsStored, text: title })
  for (const field of fields) add(field.role, field, field.child)
  return searched
}

export function textsIn(row: Row, fields: number): string[] {
  return searchedFieldsOf(row).flatMap(({ kind, text }) => (hasKind(fields, kind) ? text : []))
}

/** Tells whether a row that has been read is the one that was indexed. */
export function digestOf(fields: SearchedField[]): number {
  return fields.reduce((digest, { kind, text }) => crc32(text, (digest ^ (kind + 1)) >>> 0), 0)
}
