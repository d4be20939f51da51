import { parseInstant } from '../../contract/instant.ts'

/** As seconds, this would be after the year 5000. */
const LARGEST_SECONDS = 1e11
const JULIAN_DAY = /^2\d{6}\.\d+$/
const JULIAN_DAY_OF_1970 = 2_440_587.5
/** A zone's name may follow the offset, and then Go's monotonic clock: `09:30:00 +0100 CET m=+0.25`. */
const SPACED_ZONE = / (?:UTC$|([-+]\d\d:?\d\d)(?: .*|$))/
/** What Go stores for a time that was never set. */
const UNSET = '0001-01-01T00:00:00.000000Z'

/** SQLite has no type for times. They come as ISO text, in UTC unless it says otherwise, or as a count since 1970. */
export function secondsOf(stored: string | null): number | null {
  if (stored === null) return null
  if (JULIAN_DAY.test(stored)) return Math.round((Number(stored) - JULIAN_DAY_OF_1970) * 86_400_000) / 1000
  if (/^-?\d+(\.\d+)?$/.test(stored)) {
    const count = Number(stored)
    return count / ([1, 1e3, 1e6].find(unit => Math.abs(count) / unit < LARGEST_SECONDS) ?? 1e9)
  }
  const iso = parseText(stored)
  return iso && iso !== UNSET ? (Date.parse(iso) * 1000 + Number(iso.slice(23, 26))) / 1e6 : null
}

/** The same time as ISO text in UTC. A count is taken to the millisecond. */
export function instantOf(stored: string | null): string | null {
  if (stored === null) return null
  return parseText(stored) ?? new Date(Math.round((secondsOf(stored) ?? NaN) * 1000)).toJSON()
}

function parseText(stored: string): string | undefined {
  return parseInstant(stored.trim().replace(SPACED_ZONE, '$1'))
}
