// The spec's ILIKE, which answers while a table has no index. It is the only matching in SQL.
import { type Text, textsOf } from '../../core/description.ts'
import { likeOf, withLabel } from '../../core/like.ts'
import type { User } from '../../core/visible-rule.ts'
import { foldCase } from '../../text/literal.ts'
import type { Cell } from './connection.ts'
import { literal } from './sql.ts'
import type { TableSql } from './table-sql.ts'

export function containingSql(
  sql: TableSql,
  query: string,
  limit: number,
  user?: User,
): { text: string; values: Cell[] } {
  const { relation, description } = sql
  const like = likeOf(query)
  const values = [
    like.text,
    user ? JSON.stringify(user) : null,
    like.inJson,
    foldCase(query),
    ...like.replacements.flat(),
  ]
  const lowered = (text: string): string =>
    like.replacements.reduce((inner, _, at) => `replace(${inner}, ?${2 * at + 5}, ?${2 * at + 6})`, text)
  const isLike = (text: string, pattern: string): string => `${lowered(text)} LIKE ${pattern} ESCAPE '\\'`
  const has = (text: string): string =>
    `(${isLike(text, "'%' || ?1 || '%'")} OR ?1 <> ?3 AND ${isLike(text, "'%' || ?3 || '%'")})`
  const textOf = (text: Text): string => {
    if (!('parts' in text)) return withLabel(relation.value(text).text, text, literal)
    const parts = text.parts.map(part => `nullif(${textOf(part)}, '')`).join(', ')
    return text.kind === 'joined' ? `concat_ws(' ', ${parts || 'NULL'})` : `coalesce(${parts}, '')`
  }
  const [title = '', ...others] = [...textsOf(description).map(textOf), ...sql.children.map(child => child.visible)]
  const startsWord = `substr(' ' || ${title}, instr(lower(${lowered(title)}), ?4), 1) GLOB '[^a-zA-Z0-9]'`
  const withinTitle = description.titleIsProse
    ? 'length(?4) * 0'
    : `iif(${isLike(title, '?1')}, 0, iif(${startsWord}, 1, 2))`
  const newestFirst = description.time ? `${relation.column(description.time)} DESC, ` : ''
  const text = `SELECT ${sql.id} FROM ${relation.from} WHERE ${sql.visible} AND (?1 = '' OR ${[title, ...others].map(has).join(' OR ')})
      ORDER BY iif(?1 = '', 0, 2 * iif(${has(title)}, ${withinTitle}, 3) + (${sql.inactive})), ${newestFirst}${relation.columns([description.id].flat())} LIMIT ${limit}`
  return { text, values }
}
