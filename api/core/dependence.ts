import { type Condition, testsIn } from './description.ts'

/** What may stand before a bracket in SQL whose answer depends on the row alone. */
const HARMLESS =
  /^(and|or|not|in|any|all|when|then|else|between|like|ilike|from|coalesce|nullif|lower|upper|length|btrim|trim|starts_with|left|right|abs|cardinality|jsonb_typeof|cast|varchar|numeric)$/
const LOOKS_ELSEWHERE =
  /\b(select|table|values|current_\w+|session_user|system_user|user|localtime\w*|reg(class|role|type|proc))\b/
const RELATIVE_TIME = /'\s*(now|today|tomorrow|yesterday)\b/

/** What can change a condition's answer for a row. In doubt, an operator's SQL counts as depending on anything. */
export function dependenceOf(conditions: Condition[] = []): 'its row' | 'other rows' | 'anything' {
  const tests = conditions.flatMap(testsIn)
  if (tests.some(test => 'sql' in test && !readsOnlyItsRow(test.sql))) return 'anything'
  return tests.some(test => 'isIn' in test) ? 'other rows' : 'its row'
}

function readsOnlyItsRow(sql: string): boolean {
  const text = sql.toLowerCase()
  // Escapes and comments could hide a call from the patterns below.
  if (RELATIVE_TIME.test(text) || /\\|--|\/\*|\$/.test(text)) return false
  const code = text.replace(/'[^']*'|"[^"]*"/g, quoted => (quoted.startsWith('"') ? 'name' : "''"))
  const calls = [...code.matchAll(/([\p{L}\p{N}_.]+)\s*\(/gu)].map(([, name = '']) => name)
  return !LOOKS_ELSEWHERE.test(code) && calls.every(name => HARMLESS.test(name))
}
