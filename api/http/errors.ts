import type { H3Event, HTTPError } from 'h3'
import type { ErrorCode } from '../contract/answers.ts'
import { Refusal } from '../core/errors.ts'
import type { Logger } from '../core/logger.ts'
import type { Route } from './route.ts'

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

export function answerError(event: H3Event, error: unknown, logger: Logger, route?: Route): object {
  // A caller that hung up is no fault.
  if (!(error instanceof Refusal) && !event.req.signal.aborted) logger.error({ err: error }, 'A request failed')
  const refusal =
    error instanceof Refusal
      ? error
      : new Refusal('INTERNAL_ERROR', "The request failed; the server's log has the cause")
  const { code, message } = refusal
  const { status = STATUSES[code], body = { error: { code, message } } } = route?.refusal?.(refusal) ?? {}
  event.res.status = status
  if (status === 401) event.res.headers.set('www-authenticate', 'Bearer')
  if (status === 503) event.res.headers.set('retry-after', '1')
  return body
}

/** For what h3 itself turns down: an unknown route, or a URL that it cannot read. */
export function answerUnrouted(error: HTTPError, event: H3Event, logger: Logger): object {
  const notFound = new Refusal('NOT_FOUND', `There is no route ${event.req.method} ${event.url.pathname}`)
  if (error.cause instanceof Refusal) return answerError(event, error.cause, logger)
  return answerError(event, error.status >= 500 ? error : notFound, logger)
}
