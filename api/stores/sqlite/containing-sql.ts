// The spec's ILIKE, which answers while a table has no index. It is the only matching in SQL.
import { type Text, textsOf } from '../../core/description.ts'
import { likeOf } from '../../core/like.ts'
import { foldCase } from '../../text/literal.ts'
import type { TableSql } from './table-sql.ts'

export function containingSql(sql: TableSql, query: string, limit: number): { text: string; values: string[] } {
  const { relation, description } = sql
  const like = likeOf(query)
  const values = [like.text, like.inJson, foldCase(query), ...like.replacements.flat()]
  const lowered = (text: string): string =>
    like.replacements.reduce((inner, _, at) => `replace(${inner}, ?${2 * at + 4}, ?${2 * at + 5})`, text)
  const isLike = (text: string, pattern: string): string => `${lowered(text)} LIKE ${pattern} ESCAPE '\\'`
  const has = (text: string): string =>
    `(${isLike(text, "'%' || ?1 || '%'")} OR ?1 <> ?2 AND ${isLike(text, "'%' || ?2 || '%'")})`
  const textOf = (text: Text): string => {
    if (!('parts' in text)) return relation.value(text).text
    const parts = text.parts.map(part => `nullif(${textOf(part)}, '')`).join(', ')
    return text.kind === 'joined' ? `concat_ws(' ', ${parts})` : `coalesce(${parts}, '')`
  }
  const [title = '', ...others] = [...textsOf(description).map(textOf), ...sql.children.map(child => child.visible)]
  const startsWord = `substr(' ' || ${title}, instr(lower(${lowered(title)}), ?3), 1) GLOB '[^a-zA-Z0-9]'`
  const withinTitle = description.titleIsProse
    ? 'length(?3) * 0'
    : `iif(${isLike(title, '?1')}, 0, iif(${startsWord}, 1, 2))`
  const newestFirst = description.time ? `${relation.column(description.time)} DESC, ` : ''
  const text = `SELECT ${sql.id} FROM ${relation.from} WHERE ${sql.visible} AND (?1 = '' OR ${[title, ...others].map(has).join(' OR ')})
      ORDER BY iif(${has(title)}, ${withinTitle}, 3), ${newestFirst}${relation.columns([description.id].flat())} LIMIT ${limit}`
  return { text, values }
}
