import { parseInstant } from '../../contract/instant.ts'

/** As seconds, this would be after the year 5000. */
const LARGEST_SECONDS = 1e11
const JULIAN_DAY = /^2\d{6}\.\d+$/
const JULIAN_DAY_OF_1970 = 2_440_587.5

/** SQLite has no type for times. They come as ISO text, in UTC unless it says otherwise, or as a count since 1970. */
export function secondsOf(stored: string | null): number | null {
  if (stored === null) return null
  if (JULIAN_DAY.test(stored)) return Math.round((Number(stored) - JULIAN_DAY_OF_1970) * 86_400_000) / 1000
  if (/^-?\d+(\.\d+)?$/.test(stored)) {
    const count = Number(stored)
    return count / ([1, 1e3, 1e6].find(unit => Math.abs(count) / unit < LARGEST_SECONDS) ?? 1e9)
  }
  const iso = parseInstant(stored.replace(/ (?:UTC$|(?=[-+]\d\d:?\d\d$))/, ''))
  return iso ? (Date.parse(iso) * 1000 + Number(iso.slice(23, 26))) / 1e6 : null
}
