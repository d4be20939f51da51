import * as v from 'valibot'
import type { MatchMode, MessageRole } from '../../contract.ts'
import {
  instant,
  matchMode,
  MAX_LIMIT,
  names,
  oneOf,
  parameterObject,
  queryText,
  text,
  wholeNumber,
} from '../parameters.ts'

/** The parameters of the conversation routes, beside the query. */
export interface ConversationOptions {
  sessionId?: string
  role?: MessageRole
  limit?: number
  offset?: number
  butlers?: string | string[]
  after?: string | Date
  before?: string | Date
  match?: MatchMode
}

/** A form's field that was left blank is no filter. */
function unlessBlank<Output>(schema: v.GenericSchema<unknown, Output>): v.GenericSchema<unknown, Output | undefined> {
  return v.pipe(
    v.unknown(),
    v.transform(value => (value === '' ? undefined : value)),
    v.optional(schema),
  )
}

export const conversationSchema = parameterObject({
  q: queryText('q'),
  sessionId: v.optional(unlessBlank(text('sessionId', 512, 'Search only this session'))),
  role: v.optional(unlessBlank(oneOf('role', ['user', 'assistant', 'system', 'tool']))),
  limit: v.optional(wholeNumber('limit', 1, MAX_LIMIT), 20),
  offset: v.optional(wholeNumber('offset', 0, 10_000), 0),
  butlers: v.optional(names('butlers')),
  after: v.optional(instant('after')),
  before: v.optional(instant('before')),
  match: v.optional(matchMode(), 'literal'),
})
