// The rows that are still found, but are over: closed, archived or switched off.
import type { Dialect } from '../core/survey.ts'
import { type Column, STATUS } from './columns.ts'
import { testSql } from './conditions.ts'
import { bareName, isTruth, labelsOf, STATE, WHEN } from './marks.ts'
import type { Model } from './models.ts'
import { snakeCase } from './names.ts'

const OVER = `archived closed resolved done cancell?ed voided rejected inactive deactivated disabled suspended banned
  discontinued retired terminated`.replace(/\s+/g, '|')
const OVER_FLAG = new RegExp(`^(is|date)?(${OVER})${WHEN}$`)
const OVER_STATE = new RegExp(`^(${OVER}|void|expired)(_|$)`)
const LIVE_FLAG = /^(is)?(active|enabled)$/

/** SQL for such rows, if anything tells them. */
export function inactiveOf(model: Model, dialect: Dialect): string | undefined {
  const states = model.columns.flatMap(column => stateSql(column, model, dialect) ?? [])
  const flags = flagsSql(model, dialect)
  // The time of closing often stays when a row is reopened, so it counts only for want of better.
  const isTold = (column: Column): boolean =>
    states.length > 0 || model.columns.some(other => isFlag(other) && wordOf(other, model) === wordOf(column, model))
  const times = model.columns
    .filter(column => wordOf(column, model) && !isFlag(column) && !isTold(column))
    .filter(({ kind, isRequired }) => kind === 'integer' || (['date', 'timestamp'].includes(kind) && !isRequired))
    // One that every row has is a date to come, or stands for "never".
    .filter(({ values, filled }) => filled < 1 || values.length === 0 || values.includes('0'))
    .map(column => dialect.whereSet(column, true))
  return [...states, ...flags, ...times].join(' OR ') || undefined
}

function flagsSql(model: Model, dialect: Dialect): string[] {
  return model.columns.filter(isFlag).flatMap(column => {
    if (wordOf(column, model)) return dialect.whereSet(column, true)
    return LIVE_FLAG.test(bareName(column, model)) ? dialect.whereSet(column, false) : []
  })
}

function stateSql(column: Column, model: Model, dialect: Dialect): string | undefined {
  if (!STATE.test(bareName(column, model))) return undefined
  const list = model.references.find(own => own.column === column && own.canBeFollowed && STATUS.test(own.to.noun))
  // A status that is switched off is only no longer offered.
  const closing = list?.to.columns.find(
    own => isFlag(own) && /^(closed|resolved|done)$/.test(wordOf(own, list.to) ?? ''),
  )
  if (list && closing) {
    const keys = `SELECT ${dialect.name(list.keys.join())} FROM ${dialect.table(list.to.table)}`
    return `${dialect.name(column.name)} IN (${keys} WHERE ${dialect.whereSet(closing, true)})`
  }
  const labels = labelsOf(column, model) ?? column.values.map(value => [value, value] as const)
  const values = labels.filter(([label]) => OVER_STATE.test(snakeCase(label))).map(([, value]) => value)
  return values.length > 0 ? testSql(column, { is: 'one of', values }, dialect, 'shown') : undefined
}

/** `closed` for `is_closed` and for `closed_at`. */
function wordOf(column: Column, model: Model): string | undefined {
  return OVER_FLAG.exec(bareName(column, model))?.[2]
}

function isFlag(column: Column): boolean {
  return isTruth(column) && !/_(at|on|unix|time|date)$/.test(column.words)
}
