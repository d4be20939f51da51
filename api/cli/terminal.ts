import { styleText } from 'node:util'
import type { Logger } from '../core/logger.ts'
import { escapeControls } from '../log.ts'

const log = (details: object, message: string): void =>
  console.error(inert([message, ...Object.values(details)].join(': ')))

/** Plain lines, for a command that a person runs once. */
export const terminalLogger: Logger = { warn: log, error: log }

/** Styles text on a terminal only; some versions of Node style it in a pipe too. */
export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text
}

/** Text that cannot move the cursor, start a line or reorder one. Keeps offsets, so highlights still apply. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, ' ')
}

/** The same for a message that has lines of its own. */
export function inertLines(text: string): string {
  return text.split('\n').map(inert).join('\n')
}

export function inertJson(value: unknown): string {
  return escapeControls(JSON.stringify(value, undefined, 2))
}
