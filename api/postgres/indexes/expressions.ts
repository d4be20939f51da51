// What the indexes are on. A statement has to spell an expression just as its index does.
import type { Catalog } from '../catalog.ts'
import { bodyOf, type ChildDescription, type TableDescription, type TableName, type Text } from '../description.ts'
import { type Secrets, textParts } from '../json-sql.ts'
import { identifier, literal } from '../sql.ts'
import { MAX_BYTES, SHOWN_TEXT_OF, STEMS, TERMS, TEXT_OF } from './functions.ts'

export interface TextSettings {
  secrets: Secrets
  /** One of PostgreSQL's text search configurations. */
  language: string
}

type Part = TableDescription | ChildDescription

/** It holds all that can match, secrets too: the statement checks each row that it offers. */
export function termsOf(part: Part, catalog: Catalog): string {
  const textOf = (text: Text): string => indexedText(text, part.table, catalog)
  const body = joined(('title' in part ? bodyOf(part) : part.fields).map(textOf))
  if (!('title' in part)) return `${TERMS}(NULL, false, ${body}, NULL)`

  const zone = part.time && catalog.column(part.table, part.time).type === 'timestamptz' ? ` AT TIME ZONE 'UTC'` : ''
  const epoch = part.time ? `date_part('epoch', ${identifier(part.time)}${zone})` : 'NULL'
  return `${TERMS}(${textOf(part.title)}, ${!part.titleIsProse}, ${body}, ${epoch})`
}

/** The texts that each index of stems holds. Where a row is two messages, each has its own. */
export function stemGroups(part: Part): Text[][] {
  if (!('title' in part)) return [part.fields]
  return part.conversation?.row === 'exchange' ? [[part.title], bodyOf(part)] : [[part.title, ...bodyOf(part)]]
}

/** Rows are scored from this alone, so it holds no secret. */
export function stemsOf({ table }: Part, texts: Text[], catalog: Catalog, { secrets, language }: TextSettings): string {
  return `${STEMS}(${literal(language)}::regconfig, ${joined(texts.map(text => indexedText(text, table, catalog, secrets)))})`
}

function joined(texts: string[]): string {
  return texts.map(text => `coalesce(${text}, '')`).join(` || ' ' || `) || 'NULL'
}

/** Each piece is cut just past what can be listed, so that joining them cannot pass PostgreSQL's limit for a value. */
function indexedText(text: Text, table: TableName, catalog: Catalog, secrets?: Secrets): string {
  const cut = (value: string): string => `left(${value} COLLATE "default", ${MAX_BYTES + 1})`
  if ('parts' in text) {
    const parts = text.parts.map(part => `nullif(${indexedText(part, table, catalog, secrets)}, '')`)
    return text.kind === 'first'
      ? `coalesce(${parts.join(', ')})`
      : `substr(${parts.map(part => `coalesce(' ' || ${part}, '')`).join(' || ')}, 2)`
  }
  const { type } = catalog.column(table, text.column)
  const column = identifier(text.column)
  const path = 'path' in text ? (text.path ?? []) : []
  // A json column is listed whole, since following a path into it can fail. The cast is for a domain over it.
  const json = type === 'json' ? `${column}::json` : [column, ...path.map(literal)].join(' -> ')
  switch (text.kind) {
    case 'lookup':
      return 'NULL'
    case 'unless':
      return `nullif(${cut(`${column}::text`)}, ${literal(text.placeholder)})`
    case 'member':
      return `CASE WHEN jsonb_typeof(${json}) IN ('string', 'number') THEN ${cut(`(${json} #>> '{}')`)} END`
    case 'message':
      return `CASE jsonb_typeof(${json} -> 'content') WHEN 'string' THEN ${cut(`(${json} ->> 'content')`)}
        ELSE replace(${TEXT_OF}(${textParts(json)}) COLLATE "default", '", "', ' ') END`
    default: {
      const printed = secrets ? `${SHOWN_TEXT_OF}(${json}, ${secrets.pattern}, ${secrets.path})` : `${TEXT_OF}(${json})`
      const isJson = text.kind !== 'column' || ['json', 'jsonb', 'array'].includes(type)
      const value = isJson ? `(${printed} COLLATE "default")` : cut(`${column}::text`)
      if (!secrets || text.kind !== 'column' || !text.secretBy) return value
      return `CASE WHEN NOT ${secrets.isSecret(`${identifier(text.secretBy)}::text COLLATE "default"`)} THEN ${value} END`
    }
  }
}
