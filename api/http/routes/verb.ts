import { assertBodySize, type H3Event, HTTPError } from 'h3'
import * as v from 'valibot'
import { errorAnswer, verbAnswer } from '../../contract/answers.ts'
import { verbRequest } from '../../contract/requests.ts'
import { Refusal, ValidationError } from '../../core/errors.ts'
import type { Engine } from '../../search/engine.ts'
import type { Route } from '../route.ts'

const MAX_BODY_BYTES = 65_536

const errors = v.object({
  ok: v.literal(false),
  error: v.object({ type: v.string(), ...errorAnswer.entries.error.entries }),
})

export function verbRoute(engine: Engine): Route {
  return {
    path: '/mg',
    summary: 'The search verb: entities and facts in one list',
    body: verbRequest,
    responses: {
      200: v.object({ ok: v.literal(true), timestamp: v.string(), result: verbAnswer }),
      400: errors,
      413: errors,
    },
    errors,
    hasRecords: true,
    answer: async (event, options) => ({
      ok: true,
      timestamp: new Date().toISOString(),
      result: await engine.verb(await readJson(event), options),
    }),
    refusal({ code, message }) {
      const type = code.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase())
      return {
        status: code === 'VALIDATION_ERROR' ? 400 : undefined,
        body: { ok: false, error: { type, code, message } },
      }
    },
  }
}

async function readJson(event: H3Event): Promise<unknown> {
  try {
    assertBodySize(event, MAX_BODY_BYTES)
    return await event.req.json()
  } catch (error) {
    throw HTTPError.isError(error) && error.status === 413
      ? new Refusal('TOO_LARGE', 'The body is over the limit of 64 kB')
      : new ValidationError('The body must be JSON, such as {"op": "search", "query": "coffee"}')
  }
}
