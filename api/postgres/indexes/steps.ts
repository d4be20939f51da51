import { BODY_RANK, EQUAL_RANK, TITLE_RANK, WORD_RANK } from '../query.ts'
import { allOf, identifier, qualified } from '../sql.ts'
import { RANK, type TableSql } from '../table-sql.ts'
import { termsOf } from './expressions.ts'
import type { RankTerms } from './terms.ts'
import type { Window } from './windows.ts'

/** SQL that decides whether a row matches, and how well. */
interface Tests {
  inTitle: string
  titleRank: string
  inBody: string
}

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
 * The best rows of an indexed table. It takes the steps in the order of the results, sorts each one's candidates, and
 * checks them one by one, so it stops reading when the page is full.
 */
export function steppedRows(table: TableSql, { inTitle, titleRank, inBody }: Tests): string {
  const { description, catalog, row, parameters } = table
  const terms = termsOf(description, catalog)
  const steps = Object.entries(STEP_TYPES).map(([name, type]) => parameters.bind(`step ${name}`, `${type}[]`))
  const newest = description.time
    ? `(SELECT date_part('epoch', max(${identifier(description.time)})) FROM ${qualified(description.table)})`
    : 'NULL'
  const epoch = `coalesce(${row.epoch()}, '-Infinity')`
  const step = '"butler-search step"'
  const has = (part: string): string => `${terms} @@ (${parameters.bind('terms', 'tsquery[]')})[${step}.${part}]`
  // As two conditions, the words and the period each skip ahead to the other's next row.
  return `
    SELECT ${step}.rank AS ${RANK}, ${table.columns}
    FROM unnest(${steps.join(', ')}) AS ${step}(${Object.keys(STEP_TYPES).map(identifier).join(', ')}), LATERAL (
      SELECT ${table.columns} FROM ${row.from(`${has('terms')} AND ${has('period')}`)}
      WHERE ${allOf([...table.eligible, `${epoch} >= ${step}.from`, `${epoch} < ${step}.to`, ...table.fromHere(`${step}.rank`)])} IS TRUE
      ORDER BY ${table.order} OFFSET 0
    ) AS ${row.alias}
    WHERE (${step}.windowed IS NULL OR ${step}.windowed = coalesce(${newest} < ${parameters.bind('horizon', 'float8')}, false))
      ${table.body.length === 0 ? `AND ${step}.rank < ${BODY_RANK}` : ''}
      AND ${table.firstMatches(`CASE WHEN ${inTitle} THEN ${step}.rank < ${BODY_RANK} AND ${step}.rank = ${titleRank}
        ELSE ${step}.rank = ${BODY_RANK} AND ${inBody} END`)}
    LIMIT ${table.count}`
}

/** Rows that match outside their title, from among the ids `offered`, unless titles have filled the page. */
export function laterRows(table: TableSql, offered: string, matches: string): string {
  return `(
    SELECT ${BODY_RANK}, ${table.columns} FROM (
      SELECT ${table.columns} FROM ${table.row.from()}
      WHERE ${table.id} IN (${offered}) AND ${allOf([...table.eligible, ...table.fromHere(String(BODY_RANK))])} IS TRUE
      ORDER BY ${table.order} OFFSET 0
    ) AS ${table.row.alias}
    WHERE (SELECT count(*) FROM own WHERE ${RANK} < ${BODY_RANK}) < ${table.count} AND ${table.firstMatches(matches)}
    LIMIT ${table.count})`
}

export function bodyTerms({ parameters }: TableSql): string {
  return `(${parameters.bind('terms', 'tsquery[]')})[${BODY}]`
}

/** The values of the parameters that say which steps to take. They hold for every needle, until the windows move. */
export function stepValues(oneTitleRank: boolean, isPrefix: boolean, windows: Window[]): Record<string, unknown> {
  const oldest = windows.at(-1)
  const whole = (rank: number, terms: number, windowed: boolean | null): Step => ({
    rank,
    terms,
    period: terms,
    ...ALL_TIME,
    windowed,
  })
  const byWindows = (rank: number, terms: number): Step[] =>
    oldest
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
    ...(oneTitleRank
      ? byWindows(EQUAL_RANK, TITLE)
      : [whole(EQUAL_RANK, EQUAL, null), ...byWindows(WORD_RANK, WORD_START), ...byWindows(TITLE_RANK, TITLE)]),
    ...byWindows(BODY_RANK, BODY),
  ]
  const names = Object.keys(STEP_TYPES) as (keyof Step)[]
  return {
    ...Object.fromEntries(names.map(name => [`step ${name}`, `{${steps.map(step => String(step[name])).join()}}`])),
    horizon: windows[0]?.to ?? null,
  }
}

/** Each tsquery is sent once, since reading one is slow; the steps refer to it by its place. */
export function termValues({ equal, wordStart, title, body }: RankTerms, windows: Window[]): Record<string, unknown> {
  return { terms: `{${[equal, wordStart, title, body, ...windows.map(({ terms }) => terms)].join()}}` }
}
