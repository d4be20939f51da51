/** The days that have a name, by how long ago they were. */
export const namedDays = ['today', 'yesterday']

/** When a named day, or a year, month or day such as `2026-06`, starts in the user's zone. Undefined if there is none. */
export function startOf(text: string): string | undefined {
  const now = new Date()
  const daysAgo = namedDays.indexOf(text.toLowerCase())
  if (daysAgo >= 0) return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).toJSON()
  if (!/^[12]\d{3}([-/]\d\d?){0,2}$/.test(text)) return undefined
  const [year = 0, month = 1, day = 1] = text.split(/\D/).map(Number)
  const start = new Date(year, month - 1, day)
  // Date turns 30 February into a day in March.
  return start.getMonth() === month - 1 ? start.toJSON() : undefined
}

/** Whether more digits could make it a date. */
export function isDateBegun(text: string): boolean {
  return /^(\d{0,3}|[\d/-]+[-/]0?)$/.test(text)
}
