// Reading what was found: the requests and the answers for a record and for a session.
import * as v from 'valibot'
import { count, date, described, time, completeness } from './answers.ts'
import { MAX_LIMIT, parameterObject, text, unlessBlank, wholeNumber } from './parameters.ts'
import { previewRequest } from './requests.ts'

/** No string of JavaScript's is longer. */
const FURTHEST = 1_000_000_000

function position(name: string, description: string): v.OptionalSchema<v.GenericSchema<number>, 0> {
  return v.optional(v.pipe(wholeNumber(name, 0, FURTHEST), v.description(description)), 0)
}

const { q: _, ...address } = previewRequest.entries

export const recordRequest = parameterObject({
  ...address,
  offset: position('offset', 'Where in the text to go on, from the next of the page before'),
})

export const recordAnswer = v.object({
  category: v.string(),
  butler: v.string(),
  source: v.string(),
  id: v.string(),
  title: v.optional(v.string()),
  sessionId: v.optional(described(v.string(), 'In place of a title, if it is a conversation or a message of one')),
  time,
  date,
  text: described(v.string(), 'A page of all its searched text, each field under its name'),
  length: described(count, 'Of the text over all pages, in UTF-16 units'),
  hasMore: v.boolean(),
  next: v.optional(described(v.object({ offset: count }), 'What to change in the parameters for the next page')),
})

export const sessionRequest = parameterObject({
  sessionId: text('sessionId', 512, "A result's sessionId"),
  butler: v.optional(unlessBlank(text('butler', 200, "The result's butler; needed only if several have this session"))),
  source: v.optional(unlessBlank(text('source', 200, 'Needed only if an error asks for it'))),
  offset: position('offset', 'The messageIndex of the first message to read'),
  limit: v.optional(v.pipe(wholeNumber('limit', 1, MAX_LIMIT), v.description('At most so many messages')), 20),
  start: position('start', "Where in that message's content to go on, from the next of the page before"),
})

const sessionMessage = v.object({
  messageIndex: count,
  role: v.string(),
  time,
  tool: v.optional(described(v.string(), 'The tool whose result it is')),
  content: described(v.string(), 'Its text, with a line in brackets for each attachment and each call of a tool'),
  start: v.optional(described(count, 'If content is only a stretch of the message: where that starts')),
  length: v.optional(described(count, "With start: the whole message's length, in UTF-16 units")),
})

export const sessionAnswer = v.object({
  sessionId: v.string(),
  butler: v.string(),
  total: described(count, 'How many messages it has'),
  messages: v.array(sessionMessage),
  hasMore: v.boolean(),
  next: v.optional(
    described(
      v.object({ offset: count, start: v.optional(count) }),
      'What to change in the parameters for the next page',
    ),
  ),
  ...completeness,
})

export type RecordParameters = v.InferInput<typeof recordRequest>
export type RecordResponse = v.InferOutput<typeof recordAnswer>
export type SessionParameters = v.InferInput<typeof sessionRequest>
export type SessionMessage = v.InferOutput<typeof sessionMessage>
export type SessionResponse = v.InferOutput<typeof sessionAnswer>
