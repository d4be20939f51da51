import pg from 'pg'
import type { DegradedReason } from '../../contract/answers.ts'
import { messageOf, SourceError } from '../../core/errors.ts'

/** By SQLSTATE, or by its two-character class. */
const REASONS: Record<string, DegradedReason> = {
  '08': 'unreachable', // connection exception
  '28': 'denied', // invalid authorization
  '3D': 'missing', // no such database
  '3F': 'missing', // no such schema
  '42501': 'denied', // insufficient privilege
  '42703': 'missing', // no such column
  '42883': 'missing', // no such function
  '42P01': 'missing', // no such table
  '53300': 'unreachable', // too many connections
  '55P03': 'timeout', // lock not available
  '57': 'unreachable', // shutting down or starting up
  '57014': 'timeout', // statement cancelled
}

const FIXES: Record<string, string> = {
  '28000': "check the user's name, and that the server's pg_hba.conf lets it in from this address with this sslmode.",
  '53300': 'lower max_connections in the settings, or raise the limit of the server or the role.',
}

/** What an error from the driver means for the source that met it. */
export function toSourceError(error: unknown): SourceError {
  if (error instanceof SourceError) return error
  if (error instanceof pg.DatabaseError) {
    const code = error.code ?? ''
    // A data exception quotes the value, which is a query or stored text, and these messages are logged.
    const message = code.startsWith('22') ? error.message.replace(/".*"/s, '"…"') : error.message
    return new SourceError(REASONS[code] ?? REASONS[code.slice(0, 2)] ?? 'error', message, { code, fix: FIXES[code] })
  }
  return new SourceError('unreachable', messageOf(error))
}
