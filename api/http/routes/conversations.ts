import { getQuery } from 'h3'
import * as v from 'valibot'
import { errorAnswer, messagesAnswer, sessionsAnswer } from '../../contract/answers.ts'
import { sessionAnswer, sessionRequest } from '../../contract/reading.ts'
import { conversationLimit, conversationRequest } from '../../contract/requests.ts'
import { MissingQuery } from '../../core/errors.ts'
import type { Engine } from '../../search/engine.ts'
import type { Route } from '../route.ts'

/** Saiki's clients expect these very words. */
const NO_QUERY = 'Search query is required'

export function conversationRoutes(engine: Engine): Route[] {
  return [
    ...searchRoutes(engine),
    {
      path: '/api/search/session',
      summary: "One session's messages in order, a page at a time",
      query: sessionRequest,
      responses: { 200: sessionAnswer, 404: errorAnswer },
      answer: (event, options) => engine.readSession(getQuery(event), options),
    },
  ]
}

function searchRoutes(engine: Engine): Route[] {
  const sessionsRequest = v.object({ ...conversationRequest.entries, limit: conversationLimit(engine.sessionsLimit) })
  return (
    [
      ['messages', 'Messages that match, exact ones first and then by score', messagesAnswer, 'searchMessages'],
      ['sessions', 'Sessions, those with the most matching messages first', sessionsAnswer, 'searchSessions'],
    ] as const
  ).map(([name, summary, answer, method]) => ({
    path: `/api/search/${name}`,
    summary,
    query: name === 'sessions' ? sessionsRequest : conversationRequest,
    hasRecords: true,
    responses: { 200: answer, 400: v.object({ error: v.literal(NO_QUERY) }) },
    answer(event, options) {
      const parameters = getQuery(event)
      return engine[method](parameters.q, parameters, options)
    },
    refusal: refusal => (refusal instanceof MissingQuery ? { status: 400, body: { error: NO_QUERY } } : undefined),
  }))
}
