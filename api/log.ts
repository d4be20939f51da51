import { pino } from 'pino'

/** Where problems are reported. A pino logger fits, and so does `console`. */
export interface Logger {
  warn(details: object, message: string): void
  error(details: object, message: string): void
}

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLogger(): Logger {
  return pino({
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: level => ({ level }) },
  }, process.stderr)
}

/** For problems that every rescan meets again: logs each one when it appears, not each time. */
export function createProblemLog(logger: Logger, message: string): (problems: string[]) => void {
  let known = new Set<string>()
  return (problems) => {
    for (const problem of problems) if (!known.has(problem)) logger.warn({ problem }, message)
    known = new Set(problems)
  }
}
