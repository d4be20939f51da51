// The spec's ILIKE, which answers while a table has no index. It is the only matching in SQL.
import { bodyOf, leavesOf, type Text } from '../../core/description.ts'
import { likeOf, withLabel } from '../../core/like.ts'
import type { Filters } from '../../core/narrowing.ts'
import type { User } from '../../core/visible-rule.ts'
import { foldCase } from '../../text/literal.ts'
import { allOf, anyOf, literal, Parameters, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

export function containingSql(table: TableSql, query: string, filters: Filters, limit: number, user?: User): Statement {
  const { relation, description, key } = table
  const parameters = new Parameters(user)
  const select = (test: string, ranks: string[]): Statement => ({
    text: `SELECT ${key.text} AS id FROM ${relation.name} WHERE ${table.filtered(filters, parameters)} AND ${test}
      ORDER BY ${[...ranks, table.order].join(', ')} LIMIT ${limit}`,
    values: parameters.values,
    table: description.table,
  })
  if (query === '') return select('true', [])

  const bound = (text: string): string => parameters.add(text, 'text')
  const like = likeOf(query)
  const replacements = like.replacements.map(pair => pair.map(bound).join(', '))
  const lowered = (text: string): string => replacements.reduce((inner, pair) => `replace(${inner}, ${pair})`, text)
  const patterns = `ARRAY[${[...new Set([like.text, like.inJson])].map(text => bound(`%${text}%`)).join(', ')}]`
  const has = (text: string): string => `${lowered(text)} ILIKE ANY(${patterns})`

  const textOf = (text: Text): string => {
    if (!('parts' in text)) return withLabel(relation.value(text).text, text, literal)
    const parts = text.parts.map(part => `nullif(${textOf(part)}, '')`).join(', ')
    return text.kind === 'joined' ? `concat_ws(' ', ${parts || 'NULL'})` : `coalesce(${parts})`
  }
  const title = `coalesce(${textOf(description.title)}, '')`
  const others = [...bodyOf(description), ...(description.meta ?? [])].map(textOf).map(has)
  const ofChildren = table.children.map(child => {
    const texts = child.description.fields.flatMap(leavesOf).map(leaf => has(child.relation.value(leaf).text))
    return `(${key.columns}) IN (SELECT ${child.parent.columns} FROM ${child.from} WHERE ${allOf([table.childVisible(child, parameters), anyOf(texts)])})`
  })

  const startsWord = (): string =>
    bound(`(^|[^[:alnum:]])${foldCase(query).replace(/[^\p{L}\p{N}\P{ASCII}]/gu, '\\$&')}`)
  const withinTitle = description.titleIsProse
    ? '0'
    : `CASE WHEN ${lowered(title)} ILIKE ${bound(like.text)} THEN 0 WHEN ${lowered(title)} COLLATE "default" ~* ${startsWord()} THEN 1 ELSE 2 END`
  const rank = `CASE WHEN ${has(title)} THEN ${withinTitle} ELSE 3 END`
  return select(anyOf([has(title), ...others, ...ofChildren]), table.inactive ? [rank, table.inactive] : [rank])
}
