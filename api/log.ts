import { pino } from 'pino'

/** Where problems are reported. A pino logger fits, and so does `console`. */
export interface Logger {
  info?(details: object, message: string): void
  warn(details: object, message: string): void
  error(details: object, message: string): void
}

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLogger(): Logger {
  return pino(
    {
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: level => ({ level }) },
      hooks: { streamWrite: escapeControls },
    },
    process.stderr,
  )
}

/** JSON leaves these raw, and terminals and log viewers act on them. */
export function escapeControls(json: string): string {
  return json.replace(
    /[\x7F-\x9F\u2028-\u202E\u2066-\u2069]/g,
    unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** For problems that every rescan meets again: logs each one when it appears, not each time. */
export function createProblemLog(logger: Logger, message: string): (problems: string[]) => void {
  let known = new Set<string>()
  return problems => {
    for (const problem of problems) if (!known.has(problem)) logger.warn({ problem }, message)
    known = new Set(problems)
  }
}
