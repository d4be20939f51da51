// A restriction as SQL, and in words. No condition here is ever null, so each has a plain opposite.
import type { Dialect } from '../core/survey.ts'
import type { Part } from './children.ts'
import type { Column } from './columns.ts'
import type { Mark, Test } from './marks.ts'
import type { Model } from './models.ts'
import type { Inherited, Restriction } from './restrictions.ts'

/** One of the conditions that a row must all meet. */
export interface Clause {
  lines: string[]
  /** The rows that fail it. */
  leavesOut: string
}

/** Which rows a condition is true of. */
type Side = 'shown' | 'hidden'

export function clausesOf(restriction: Restriction, dialect: Dialect, side: Side = 'shown'): Clause[] {
  const { model, marks, types, inherited } = restriction
  return [
    ...marks.map(mark => clauseOfMark(mark, dialect, side)),
    ...types.map(({ column, values }) => ({
      lines: [testSql(column, { is: 'one of', values }, dialect, side)],
      leavesOut: `rows with a ${column.name} that init did not see or cannot follow`,
    })),
    ...inherited.map(own => clauseOfHolder(own, model, dialect, side)),
  ]
}

export function clauseOfMark({ column, hides, test }: Mark, dialect: Dialect, side: Side = 'shown'): Clause {
  const words = new Intl.ListFormat('en-GB').format(hides)
  return { lines: [testSql(column, test, dialect, side)], leavesOut: `${words} rows (${column.name})` }
}

/** For the rows that are one owner's, in a table that serves several. */
export function sqlOfType({ model, owner, type }: Part, dialect: Dialect): string | undefined {
  if (!type) return undefined
  const column = dialect.name(type.column.name)
  const { contentType } = owner.to
  if (contentType?.id !== type.value) return `${column} = ${dialect.text(type.value)}`
  // Django numbers its models anew in each database.
  const types = dialect.table({ schema: model.table.schema, name: 'django_content_type' })
  return `${column} IN (SELECT id FROM ${types} WHERE app_label = ${dialect.text(contentType.app)} AND model = ${dialect.text(contentType.model)})`
}

export function joinedLines(clauses: Pick<Clause, 'lines'>[], operator: 'AND' | 'OR'): string[] {
  return clauses.flatMap(({ lines }, place) =>
    lines.map((line, row) => `  ${place > 0 && row === 0 ? `${operator} ` : ''}${line}`),
  )
}

function clauseOfHolder({ holder, type, restriction }: Inherited, model: Model, dialect: Dialect, side: Side): Clause {
  const { to, column, columns, keys } = holder
  if (!restriction) {
    const leavesOut = `rows that belong to ${to.table.name} (${column.name})`
    return { leavesOut, lines: [testSql(column, { is: 'unset' }, dialect, side)] }
  }
  const table = model.table.name === to.table.name ? dialect.table(model.table) : dialect.name(model.table.name)
  const own = (name: string): string => `${table}.${dialect.name(name)}`
  // A column that holds the keys of several tables is often text.
  const comparable = (sql: string): string => (type && to.key[0]?.kind !== column.kind ? `CAST(${sql} AS text)` : sql)
  const isHolder = [
    ...keys.map((key, place) => `${comparable(dialect.name(key))} = ${comparable(own(columns[place] ?? key))}`),
    ...(type ? [`${own(type.column.name)} = ${dialect.text(type.value)}`] : []),
  ]
  const exists = side === 'shown' ? 'NOT EXISTS' : 'EXISTS'
  return {
    leavesOut: `rows inside hidden rows of ${to.table.name} (${column.name})`,
    lines: [
      `${exists} (SELECT 1 FROM ${dialect.table(to.table)} WHERE ${isHolder.join(' AND ')} AND (`,
      ...joinedLines(clausesOf(restriction, dialect, 'hidden'), 'OR'),
      '))',
    ],
  }
}

export function testSql(column: Column, test: Test, dialect: Dialect, side: Side): string {
  const name = dialect.name(column.name)
  const passes = side === 'shown'
  switch (test.is) {
    case 'set':
    case 'unset':
      return dialect.whereSet(column, (test.is === 'set') === passes)
    case 'never':
      return `${passes ? '' : 'NOT '}(${name} IS NULL OR ${name} = ${dialect.text(test.value)})`
    case 'one of':
    case 'none of': {
      // SQLite's lower() knows only ASCII.
      const lowered = test.values.flatMap(value => [
        value.toLowerCase(),
        value.replace(/[A-Z]/g, own => own.toLowerCase()),
      ])
      const text = column.kind === 'text' ? name : `CAST(${name} AS text)`
      const operator = (test.is === 'one of') === passes ? 'IN' : 'NOT IN'
      return `lower(coalesce(${text}, '')) ${operator} (${[...new Set(lowered)].map(dialect.text).join(', ')})`
    }
  }
}
