import type { DegradedReason, ErrorCode } from '../contract/answers.ts'

/** A setting, file or flag that its user can fix; the message says how. */
export class ConfigError extends Error {
  override name = 'ConfigError'
}

/** A request that is turned down, with a message that is meant for its caller. */
export class Refusal extends Error {
  override name = 'Refusal'

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message)
  }
}

/** A bad parameter; the message names it and what it takes. */
export class ValidationError extends Refusal {
  override name = 'ValidationError'

  constructor(message: string) {
    super('VALIDATION_ERROR', message)
  }
}

/** No query at all, which the conversation routes answer in a way of their own. */
export class MissingQuery extends ValidationError {}

/** Why one source gave no answer. */
export class SourceError extends Error {
  override name = 'SourceError'

  /** The store's own code for it, such as an SQLSTATE. */
  readonly code: string | undefined
  /** What to do about it, where the reason alone does not tell. */
  readonly fix: string | undefined

  constructor(
    readonly reason: DegradedReason,
    message: string,
    { code, fix }: { code?: string; fix?: string } = {},
  ) {
    super(message)
    this.code = code
    this.fix = fix
  }
}

/** What was known of a table, or of its index, has turned out to be wrong. Opening the table again may help. */
export class StaleTable extends SourceError {}

export function messageOf(error: unknown): string {
  // Node reports a host with several addresses as an AggregateError that has no message of its own.
  if (error instanceof AggregateError) return error.errors.map(messageOf).join('; ')
  return error instanceof Error ? error.message : String(error)
}
