// pino's main entry brings a worker thread for transports, on which Turbopack fails a host's build. This one has none.
import pino from 'pino/browser.js'
import { err as serializeError } from 'pino-std-serializers'
import { configure } from 'safe-stable-stringify'
import type { Logger } from './core/logger.ts'

/** Unlike JSON.stringify, it does not throw on a circle or a bigint. */
const stringify = configure({ deterministic: false })

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLogger(level: 'info' | 'warn' = 'info'): Logger {
  return pino({
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    serializers: { err: serializeError },
    browser: {
      serialize: ['err'],
      formatters: { level: name => ({ level: name }), log: ({ level, ...rest }) => ({ level, ...rest }) },
      write: line => process.stderr.write(`${escapeControls(stringify(line)!)}\n`),
    },
  })
}

/** JSON leaves these raw, and terminals and log viewers act on them. */
export function escapeControls(json: string): string {
  return json.replace(
    /[\x7F-\x9F\u2028-\u202E\u2066-\u2069]/g,
    unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
