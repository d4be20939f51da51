// Made once: a formatter costs far more to make than to use.
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const dayOfYear = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const fullDate = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })
const fullTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

export function longTime(iso: string | null | undefined): string {
  return shortTime(iso) && fullTime.format(new Date(iso!))
}

/** The time for today, the day for this year, else the date, in the user's locale and zone. Empty for no date. */
export function shortTime(iso: string | null | undefined, now = new Date()): string {
  const date = new Date(iso ?? NaN)
  if (Number.isNaN(date.getTime())) return ''
  if (date.toDateString() === now.toDateString()) return timeOfDay.format(date)
  return (date.getFullYear() === now.getFullYear() ? dayOfYear : fullDate).format(date)
}
