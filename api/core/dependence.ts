import { type Condition, testsIn } from './description.ts'

/** What may stand before a bracket in SQL whose answer depends on the row alone. */
const HARMLESS =
  /^(and|or|not|in|any|all|when|then|else|between|like|ilike|from|coalesce|nullif|lower|upper|length|btrim|trim|starts_with|left|right|abs|cardinality|jsonb_typeof|cast|string_to_array|varchar|numeric)$/
const LOOKS_ELSEWHERE =
  /\b(select|table|values|current_\w+|session_user|system_user|user|localtime\w*|reg(class|role|type|proc))\b/
/** For one caller, these change no more often than the database does. */
const ASKS_WHO = /\b(?:current_setting|current_user|current_role|session_user)\b/gi
const RELATIVE_TIME = /'\s*(now|today|tomorrow|yesterday)\b/

/** What can change a condition's answer for one row and one caller. In doubt, an operator's SQL counts as depending on anything. */
export function dependenceOf(conditions: Condition[] = []): 'its row' | 'the database' | 'anything' {
  const tests = conditions.flatMap(testsIn)
  const written = tests.flatMap(test => ('sql' in test ? test.sql : []))
  if (!written.every(sql => readsOnlyItsRow(sql.replace(ASKS_WHO, 'coalesce')))) return 'anything'
  return tests.some(test => 'isIn' in test) || !written.every(readsOnlyItsRow) ? 'the database' : 'its row'
}

/** An index holds the rows that meet the first. The others are asked for each caller. */
export function splitConditions(conditions: Condition[] = []): { indexed: Condition[]; asked: Condition[] } {
  const isOfRow = (condition: Condition): boolean => dependenceOf([condition]) === 'its row'
  return { indexed: conditions.filter(isOfRow), asked: conditions.filter(condition => !isOfRow(condition)) }
}

function readsOnlyItsRow(sql: string): boolean {
  const text = sql.toLowerCase()
  // Escapes and comments could hide a call from the patterns below.
  if (RELATIVE_TIME.test(text) || /\\|--|\/\*|\$/.test(text)) return false
  const code = text.replace(/'[^']*'|"[^"]*"/g, quoted => (quoted.startsWith('"') ? 'name' : "''"))
  const calls = [...code.matchAll(/([\p{L}\p{N}_.]+)\s*\(/gu)].map(([, name = '']) => name)
  return !LOOKS_ELSEWHERE.test(code) && calls.every(name => HARMLESS.test(name))
}
