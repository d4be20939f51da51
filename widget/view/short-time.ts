import type { SearchResult } from '../../api/contract/answers.ts'

// Made once: a formatter costs far more to make than to use.
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const dayOfYear = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })
const fullTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

type Dated = Partial<Pick<SearchResult, 'time' | 'date'>>

export function longTime(dated: Dated): string {
  const moment = momentOf(dated)
  return moment ? (dated.date ? fullDate : fullTime).format(moment) : ''
}

/** The time for today, the day for this year, else the date, in the user's locale and zone. Empty for no date. */
export function shortTime(dated: Dated, now = new Date()): string {
  const moment = momentOf(dated)
  if (!moment) return ''
  if (!dated.date && moment.toDateString() === now.toDateString()) return timeOfDay.format(moment)
  return (moment.getFullYear() === now.getFullYear() ? dayOfYear : fullDate).format(moment)
}

/** A date is the same day in every zone, so it is read as local noon. */
function momentOf({ time, date }: Dated): Date | undefined {
  const moment = new Date(date ? `${date}T12:00` : (time ?? NaN))
  // An invalid date has no JSON.
  return moment.toJSON() ? moment : undefined
}
