import type { Catalog } from '../catalog.ts'
import { leavesOf } from '../description.ts'
import { BODY_RANK, EQUAL_RANK, TITLE_RANK, WORD_RANK } from '../query.ts'
import { bestRows } from '../scan-statement.ts'
import { allOf, anyOf, identifier, qualified } from '../sql.ts'
import { RANK, type TableSql } from '../table-sql.ts'
import { termsOf } from './plan.ts'
import type { NeedleTerms } from './terms.ts'
import type { Window } from './windows.ts'

/** One look into the index: for rows of one rank, in one stretch of time. */
interface Step {
  rank: number
  terms: number
  period: number
  from: number
  to: number
  /** Whether it is for when the windows hold the newest row, or for when they do not; null for both. */
  windowed: boolean | null
}

const STEP_TYPES = { rank: 'int', terms: 'int', period: 'int', from: 'float8', to: 'float8', windowed: 'bool' }
const [EQUAL, WORD_START, TITLE, BODY, FIRST_PERIOD] = [1, 2, 3, 4, 5]
/** In PostgreSQL, NaN is above infinity. */
const ALL_TIME = { from: -Infinity, to: Number.NaN }

/**
 * The search of an indexed table. It takes the steps in the order of the results, sorts each one's candidates, and
 * checks them one by one, so it stops reading when the page is full.
 */
export function indexedStatement(table: TableSql, catalog: Catalog): string {
  const { description, row, parameters } = table
  const terms = termsOf(description, catalog)
  const steps = Object.entries(STEP_TYPES).map(([name, type]) => parameters.bind(`step ${name}`, `${type}[]`))
  const newest = description.time
    ? `(SELECT date_part('epoch', max(${identifier(description.time)})) FROM ${qualified(description.table)})`
    : 'NULL'
  const epoch = `coalesce(${row.epoch()}, '-Infinity')`
  const step = '"butler-search step"'
  const has = (part: string): string => `${terms} @@ (${parameters.bind('terms', 'tsquery[]')})[${step}.${part}]`
  // As two conditions, the words and the period each skip ahead to the other's next row.
  const own = `
    SELECT ${step}.rank AS ${RANK}, ${table.columns}
    FROM unnest(${steps.join(', ')}) AS ${step}(${Object.keys(STEP_TYPES).map(identifier).join(', ')}), LATERAL (
      SELECT ${table.columns} FROM ${row.from(`${has('terms')} AND ${has('period')}`)}
      WHERE ${allOf([...table.eligible, `${epoch} >= ${step}.from`, `${epoch} < ${step}.to`])} IS TRUE
      ORDER BY ${table.order} OFFSET 0
    ) AS ${row.alias}
    WHERE (${step}.windowed IS NULL OR ${step}.windowed = coalesce(${newest} < ${parameters.bind('horizon', 'float8')}, false))
      AND CASE WHEN ${table.inTitle} THEN ${step}.rank < ${BODY_RANK} AND ${step}.rank = ${table.titleRank}
        ELSE ${step}.rank = ${BODY_RANK} AND ${table.inOwnBody} END
    LIMIT ${table.count}`

  const others = [...throughChildren(table, catalog), ...throughLookups(table)]
  if (others.length === 0) return table.results(own)
  return table.results(`
    WITH own AS (${own})
    SELECT DISTINCT ON (${[RANK, ...row.orderedBy(description.id)].join(', ')}) *
    FROM (${['SELECT * FROM own', ...others].join(' UNION ALL ')}) AS ${row.alias}
    ORDER BY ${RANK}, ${table.order} LIMIT ${table.count}`)
}

/** The values of the parameters that say which steps to take. They hold for every needle, until the windows move. */
export function stepValues(titleIsProse: boolean, isPrefix: boolean, windows: Window[]): Record<string, unknown> {
  const oldest = windows.at(-1)
  const whole = (rank: number, terms: number, windowed: boolean | null): Step =>
    ({ rank, terms, period: terms, ...ALL_TIME, windowed })
  const byWindows = (rank: number, terms: number): Step[] => oldest
    ? [
        ...windows.map(({ from, to }, index) => {
          const period = FIRST_PERIOD + index
          // A common prefix is quickest found by trying every row of the first window.
          return { rank, terms: isPrefix && index === 0 ? period : terms, period, from, to, windowed: true }
        }),
        { ...whole(rank, terms, true), to: oldest.from },
        whole(rank, terms, false),
      ]
    : [whole(rank, terms, null)]
  const steps = [
    ...titleIsProse
      ? byWindows(EQUAL_RANK, TITLE)
      : [whole(EQUAL_RANK, EQUAL, null), ...byWindows(WORD_RANK, WORD_START), ...byWindows(TITLE_RANK, TITLE)],
    ...byWindows(BODY_RANK, BODY),
  ]
  const names = Object.keys(STEP_TYPES) as (keyof Step)[]
  return {
    ...Object.fromEntries(names.map(name => [`step ${name}`, `{${steps.map(step => String(step[name])).join()}}`])),
    horizon: windows[0]?.to ?? null,
  }
}

/** Each tsquery is sent once, since reading one is slow; the steps refer to it by its place. */
export function termValues({ equal, wordStart, title, body }: NeedleTerms, windows: Window[]): Record<string, unknown> {
  return { terms: `{${[equal, wordStart, title, body, ...windows.map(({ terms }) => terms)].join()}}` }
}

/** Rows that match in a child, unless titles have filled the page. */
function throughChildren(table: TableSql, catalog: Catalog): string[] {
  if (table.children.length === 0) return []
  const terms = `(${table.parameters.bind('terms', 'tsquery[]')})[${BODY}]`
  return table.children.map(({ description, row, matches }) => {
    const parentId = row.value(description.parent)
    const offered = `SELECT ${parentId} FROM ${row.from(`${termsOf(description, catalog)} @@ ${terms}`)}`
    return `(
      SELECT ${BODY_RANK}, ${table.columns} FROM (
        SELECT ${table.columns} FROM ${table.row.from()}
        WHERE ${table.id} IN (${offered}) AND ${allOf(table.eligible)} IS TRUE ORDER BY ${table.order} OFFSET 0
      ) AS ${table.row.alias}
      WHERE (SELECT count(*) FROM own WHERE ${RANK} < ${BODY_RANK}) < ${table.count} AND (${table.inTitle}) IS NOT TRUE
        AND EXISTS (SELECT FROM ${row.from()} WHERE ${parentId} = ${table.id} AND ${matches} OFFSET 0)
      LIMIT ${table.count})`
  })
}

/** Rows whose title is another table's text, which no index on this one can hold. */
function throughLookups(table: TableSql): string[] {
  const tests = leavesOf(table.description.title).flatMap(leaf => leaf.kind === 'lookup'
    ? `${table.row.value(leaf.column)} = ANY(ARRAY(SELECT ${identifier(leaf.key)} FROM ${qualified(leaf.table)}
        WHERE ${table.matcher.matches({ shown: `(${identifier(leaf.text)}::text COLLATE "default")` })}))`
    : [])
  return tests.length > 0 ? [bestRows(table, table.titleRank, [anyOf(tests), table.inTitle])] : []
}
