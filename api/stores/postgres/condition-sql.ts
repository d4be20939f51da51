import { type Condition, type TableName, testsIn, type WrittenSql } from '../../core/description.ts'
import { lackedBy, fillRule } from '../../core/visible-rule.ts'
import { allOf, anyOf, identifier, literal, qualified, type Parameters } from './sql.ts'

export function conditionSql(condition: Condition, table: TableName): string {
  const each = (conditions: Condition[]): string[] => conditions.map(inner => conditionSql(inner, table))
  // The line break ends a trailing comment.
  if ('sql' in condition) return `(${condition.sql}\n)`
  if ('not' in condition) return `(${conditionSql(condition.not, table)}) IS NOT TRUE`
  if ('any' in condition) return anyOf(each(condition.any))
  if ('all' in condition) return allOf(each(condition.all))

  const column = `${qualified(table)}.${identifier(condition.column)}`
  if ('isOneOf' in condition) return `${column} IN (${condition.isOneOf.map(literal).join(', ')})`
  if ('isNull' in condition) return `${column}${condition.member ? ` ->> ${literal(condition.member)}` : ''} IS NULL`
  if ('startsWith' in condition) return `starts_with(${column}, ${literal(condition.startsWith)})`
  if ('hasMember' in condition) return `${column} ? ${literal(condition.hasMember)}`
  const { table: other, column: key, where } = condition.isIn
  return `${column} IN (SELECT ${identifier(key)} FROM ${qualified(other)} WHERE ${conditionSql({ all: where }, other)})`
}

/** Each placeholder is a parameter of its own, and takes the type of what it is compared with. */
export function ruleSql(rule: WrittenSql | undefined, parameters: Parameters): string {
  const { user } = parameters
  if (!rule || !user) return 'true'
  if (lackedBy(user, rule.sql).length > 0) return 'false'
  const filled = fillRule(rule.sql, ({ name, list }) =>
    list ? `${list === 'in' ? '= ANY' : '<> ALL'}(${parameters.add([user[name]].flat())})` : parameters.add(user[name]),
  )
  return `(${filled}\n)`
}

/** A setting that SQL reads with the one-argument `current_setting`, in its quotes. */
export function requiredSetting(conditions: Condition[]): string | undefined {
  const sql = conditions.flatMap(testsIn).map(test => ('sql' in test ? test.sql : ''))
  return /current_setting\s*\(\s*('[^']+')\s*\)/i.exec(sql.join(' '))?.[1]
}
