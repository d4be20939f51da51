// A `+` that was not encoded in a URL arrives as a space.
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?:Z|([-+ ])(\d\d)(?::?(\d\d))?)?)?$/i

/** An ISO date or time as UTC, to the microsecond; undefined if it is not one. */
export function parseInstant(text: string): string | undefined {
  const parts = ISO.exec(text)
  if (!parts) return undefined
  const [, date, time = '00:00', seconds = '00', fraction = '', sign, hours = '00', minutes = '00'] = parts
  const local = `${date}T${time}:${seconds}`
  // Date turns 30 February into a day in March.
  if (!new Date(`${local}Z`).toJSON()?.startsWith(local)) return undefined
  const utc: string | null = new Date(`${local}${sign === '-' ? '-' : '+'}${hours}:${minutes}`).toJSON()
  if (!utc || !/^(?!0000)\d{4}-/.test(utc)) return undefined
  return `${utc.slice(0, 19)}.${fraction.padEnd(6, '0').slice(0, 6)}Z`
}

/** The day that an instant falls on in a zone, as a column of dates has it: at midnight in UTC. */
export function dayOf(instant: string | undefined, timeZone: string): string | undefined {
  // Swedish writes a date as ISO does.
  return (
    instant && (parseInstant(new Date(instant).toLocaleDateString('sv', { timeZone }).padStart(10, '0')) ?? instant)
  )
}
