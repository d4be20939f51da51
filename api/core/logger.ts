/** Where problems are reported. A pino logger fits, and so does `console`. */
export interface Logger {
  info?(details: object, message: string): void
  warn(details: object, message: string): void
  error(details: object, message: string): void
}

/** For problems that every rescan meets again: logs each one when it appears, not each time. */
export function createProblemLog(logger: Logger, message: string): (problems: string[]) => void {
  let known = new Set<string>()
  return problems => {
    for (const problem of problems) if (!known.has(problem)) logger.warn({ problem }, message)
    known = new Set(problems)
  }
}
