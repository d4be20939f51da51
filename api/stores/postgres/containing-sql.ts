// The spec's ILIKE, which answers while a table has no index. It is the only matching in SQL.
import { bodyOf, leavesOf, type Text } from '../../core/description.ts'
import { likeOf } from '../../core/like.ts'
import type { Filters } from '../../core/narrowing.ts'
import { foldCase } from '../../text/literal.ts'
import { allOf, anyOf, Parameters, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

export function containingSql(table: TableSql, query: string, filters: Filters, limit: number): Statement {
  const { relation, description, key } = table
  const parameters = new Parameters()
  const bound = (text: string): string => parameters.add(text, 'text')
  const like = likeOf(query)
  const replacements = like.replacements.map(pair => pair.map(bound).join(', '))
  const lowered = (text: string): string => replacements.reduce((inner, pair) => `replace(${inner}, ${pair})`, text)
  const patterns = `ARRAY[${[...new Set([like.text, like.inJson])].map(text => bound(`%${text}%`)).join(', ')}]`
  const has = (text: string): string => `${lowered(text)} ILIKE ANY(${patterns})`

  const textOf = (text: Text): string => {
    if (!('parts' in text)) return relation.value(text).text
    const parts = text.parts.map(part => `nullif(${textOf(part)}, '')`).join(', ')
    return text.kind === 'joined' ? `concat_ws(' ', ${parts})` : `coalesce(${parts})`
  }
  const title = `coalesce(${textOf(description.title)}, '')`
  const others = [...bodyOf(description), ...(description.meta ?? [])].map(textOf).map(has)
  const ofChildren = table.children.map(child => {
    const texts = child.description.fields.flatMap(leavesOf).map(leaf => has(child.relation.value(leaf).text))
    return `(${key.columns}) IN (SELECT ${child.parent.columns} FROM ${child.from} WHERE ${allOf([child.where, anyOf(texts)])})`
  })

  const startsWord = (): string =>
    bound(`(^|[^[:alnum:]])${foldCase(query).replace(/[^\p{L}\p{N}\P{ASCII}]/gu, '\\$&')}`)
  const withinTitle = description.titleIsProse
    ? '0'
    : `CASE WHEN ${lowered(title)} ILIKE ${bound(like.text)} THEN 0 WHEN ${lowered(title)} COLLATE "default" ~* ${startsWord()} THEN 1 ELSE 2 END`
  const text = `
    SELECT ${key.text} AS id FROM ${relation.name}
    WHERE ${table.filtered(filters, parameters)} AND ${anyOf([has(title), ...others, ...ofChildren])}
    ORDER BY CASE WHEN ${has(title)} THEN ${withinTitle} ELSE 3 END, ${table.order} LIMIT ${limit}`
  return { text, values: parameters.values, table: description.table }
}
