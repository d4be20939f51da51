import type { DegradedReason } from './contract.ts'

/** A setting, file or flag that its user can mend; the message says how. */
export class ConfigError extends Error {
  override name = 'ConfigError'
}

/** A bad search parameter; the message names it and what it takes. */
export class ValidationError extends Error {
  override name = 'ValidationError'
  readonly code = 'VALIDATION_ERROR'
}

/** Why one source gave no answer. */
export class SourceError extends Error {
  override name = 'SourceError'

  constructor(readonly reason: DegradedReason, message: string) {
    super(message)
  }
}

export function messageOf(error: unknown): string {
  // Node reports a host with several addresses as an AggregateError that has no message of its own.
  if (error instanceof AggregateError) return error.errors.map(messageOf).join('; ')
  return error instanceof Error ? error.message : String(error)
}
