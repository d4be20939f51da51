import pino from 'pino'
import type { Logger } from './core/logger.ts'

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLogger(level: 'info' | 'warn' = 'info'): Logger {
  return pino(
    { level, base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: name => ({ level: name }) } },
    { write: line => process.stderr.write(escapeControls(line)) },
  )
}

/** JSON leaves these raw, and terminals and log viewers act on them. */
export function escapeControls(json: string): string {
  return json.replace(
    /[\x7F-\x9F\u2028-\u202E\u2066-\u2069]/g,
    unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
