import { type Condition, type TableName, testsIn } from '../../core/description.ts'
import { allOf, anyOf, identifier, literal, qualified } from './sql.ts'

/** What may stand before a bracket in SQL whose answer depends on the row alone. */
const HARMLESS =
  /^(and|or|not|in|any|all|when|then|else|between|like|ilike|from|coalesce|nullif|lower|upper|length|btrim|trim|starts_with|left|right|abs|cardinality|jsonb_typeof|cast|varchar|numeric)$/
const LOOKS_ELSEWHERE =
  /\b(select|table|values|current_\w+|session_user|system_user|user|localtime\w*|reg(class|role|type|proc))\b/
const RELATIVE_TIME = /'\s*(now|today|tomorrow|yesterday)\b/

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

/** What can change a condition's answer for a row. In doubt, an operator's SQL counts as depending on anything. */
export function dependenceOf(conditions: Condition[] = []): 'its row' | 'other rows' | 'anything' {
  const tests = conditions.flatMap(testsIn)
  if (tests.some(test => 'sql' in test && !readsOnlyItsRow(test.sql))) return 'anything'
  return tests.some(test => 'isIn' in test) ? 'other rows' : 'its row'
}

/** A setting that SQL reads with the one-argument `current_setting`, in its quotes. */
export function requiredSetting(conditions: Condition[]): string | undefined {
  const sql = conditions.flatMap(testsIn).map(test => ('sql' in test ? test.sql : ''))
  return /current_setting\s*\(\s*('[^']+')\s*\)/i.exec(sql.join(' '))?.[1]
}

function readsOnlyItsRow(sql: string): boolean {
  const text = sql.toLowerCase()
  // Escapes and comments could hide a call from the patterns below.
  if (RELATIVE_TIME.test(text) || /\\|--|\/\*|\$/.test(text)) return false
  const code = text.replace(/'[^']*'|"[^"]*"/g, quoted => (quoted.startsWith('"') ? 'name' : "''"))
  const calls = [...code.matchAll(/([\p{L}\p{N}_.]+)\s*\(/gu)].map(([, name = '']) => name)
  return !LOOKS_ELSEWHERE.test(code) && calls.every(name => HARMLESS.test(name))
}
