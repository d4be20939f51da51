import type { H3Event, HTTPError } from 'h3'
import type { ErrorCode, ErrorResponse } from '../contract.ts'
import { Refusal } from '../errors.ts'
import type { Logger } from '../log.ts'

const STATUSES: Record<ErrorCode, number> = {
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  VALIDATION_ERROR: 422,
  INTERNAL_ERROR: 500,
  BUSY: 503,
  UNAVAILABLE: 503,
}

export function refuse(event: H3Event, code: ErrorCode, message: string): ErrorResponse {
  event.res.status = STATUSES[code]
  return { error: { code, message } }
}

export function answerError(event: H3Event, error: unknown, logger: Logger): ErrorResponse {
  if (error instanceof Refusal) return refuse(event, error.code, error.message)
  // A caller that hung up is no fault.
  if (!event.req.signal.aborted) logger.error({ err: error }, 'A request failed')
  return refuse(event, 'INTERNAL_ERROR', 'The request failed; the server\'s log has the cause')
}

/** For what h3 itself turns down: an unknown route, or a URL that it cannot read. */
export function answerUnrouted(error: HTTPError, event: H3Event, logger: Logger): ErrorResponse {
  if (error.status >= 500) return answerError(event, error, logger)
  return refuse(event, 'NOT_FOUND', `There is no route ${event.req.method} ${event.url.pathname}`)
}
