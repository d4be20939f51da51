// What an operator's SQL depends on, as far as its text shows. That decides how often it has to be asked again.
import { type Condition, type TableName, testsIn, type WrittenSql } from './description.ts'
import { fillRule, QUOTED } from './visible-rule.ts'

/** What may stand before a bracket in SQL whose answer depends on nothing but the rows that it reads. */
const HARMLESS = new Set(
  `and or not in any all when then else between like ilike from join on where select exists as using union recursive with by array row
  coalesce nullif ifnull iif lower upper length btrim trim starts_with left right abs cardinality jsonb_typeof cast
  string_to_array varchar numeric count min max bool_or bool_and greatest least position strpos instr substr substring
  split_part replace unnest json_each json_extract`.split(/\s+/),
)
const READS_TABLES = /\b(select|table|values)\b/
const LOOKS_ELSEWHERE = /\b(current_\w+|session_user|system_user|user|localtime\w*|reg(class|role|type|proc))\b/
/** For one caller, these change no more often than the database does. */
const ASKS_WHO = /\b(?:current_setting|current_user|current_role|session_user)\b/g
const RELATIVE_TIME = /'\s*(now|today|tomorrow|yesterday)\b/i

const NAME = String.raw`(?:"(?:[^"]|"")+"|[\p{L}_][\p{L}\p{N}_$]*)`
const TABLE = String.raw`${NAME}(?:\s*\.\s*${NAME})?(?![\p{L}\p{N}_]|\s*[(.])`
const TABLE_LIST = new RegExp(
  String.raw`(?<!distinct\s+)\b(?:from|join|table)\s+(?=((?:${TABLE}(?:\s+(?:as\s+)?${NAME})?\s*,\s*)*${TABLE}))`,
  'giu',
)
const COMMON_TABLE = new RegExp(String.raw`(${NAME})\s*(?:\([^()]*\))?\s+as\s*\(`, 'giu')

export type Dependence = 'its row' | 'the database' | 'anything'

/** What can change the conditions' answer for one row and one caller. In doubt, it is anything. */
export function dependenceOf(conditions: Condition[] = []): Dependence {
  const all = conditions
    .flatMap(testsIn)
    .map(test => ('sql' in test ? dependenceOfSql(test) : 'isIn' in test ? 'the database' : 'its row'))
  return (['anything', 'the database'] as const).find(own => all.includes(own)) ?? 'its row'
}

/** An index holds the rows that meet the first. The others are asked for each caller. */
export function splitConditions(conditions: Condition[] = []): { indexed: Condition[]; asked: Condition[] } {
  const isOfRow = (condition: Condition): boolean => dependenceOf([condition]) === 'its row'
  return { indexed: conditions.filter(isOfRow), asked: conditions.filter(condition => !isOfRow(condition)) }
}

/** SQL from the settings, with the tables that it names. */
export function writtenSql(sql: string, usualSchema: string): WrittenSql {
  const code = codeOf(sql, quoted => quoted)
  const spelt = (name: string): string =>
    name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name.toLowerCase()
  const ownTables = [...code.matchAll(COMMON_TABLE)].map(([, name = '']) => spelt(name))
  const reads = [...code.matchAll(TABLE_LIST)]
    .flatMap(([, list = '']) => [...list.matchAll(new RegExp(String.raw`(?:^|,)\s*(${TABLE})`, 'gu'))])
    .flatMap(([, table = '']): TableName[] => {
      const [name = '', schema] = (table.match(new RegExp(NAME, 'gu')) ?? []).map(spelt).reverse()
      return !schema && ownTables.includes(name) ? [] : [{ schema: schema ?? usualSchema, name }]
    })
  return { sql, reads }
}

function dependenceOfSql({ sql, reads }: WrittenSql): Dependence {
  const code = codeOf(sql, () => 'name').toLowerCase()
  const forOneCaller = code.replace(ASKS_WHO, 'coalesce')
  const calls = [...forOneCaller.replace(COMMON_TABLE, '(').matchAll(/([\p{L}\p{N}_.]+)\s*\(/gu)]
  if (RELATIVE_TIME.test(sql) || LOOKS_ELSEWHERE.test(forOneCaller)) return 'anything'
  if (!calls.every(([, name = '']) => HARMLESS.has(name))) return 'anything'
  if (READS_TABLES.test(code)) return reads ? 'the database' : 'anything'
  return code === forOneCaller ? 'its row' : 'the database'
}

/** Without its texts, comments and placeholders, and with `nameFor` in place of each quoted name. */
function codeOf(sql: string, nameFor: (quoted: string) => string): string {
  return fillRule(sql, () => ' null ').replace(new RegExp(QUOTED, 'gi'), quoted =>
    /^["`]/.test(quoted) ? nameFor(`"${quoted.slice(1, -1)}"`) : ' ',
  )
}
