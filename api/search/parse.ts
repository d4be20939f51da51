import * as v from 'valibot'
import { QUERY_REQUIRED } from '../contract/parameters.ts'
import { MissingQuery, ValidationError } from '../core/errors.ts'

/** Checks a request's parameters, and names all that are wrong. */
export function parse<Schema extends v.GenericSchema>(schema: Schema, parameters: unknown): v.InferOutput<Schema> {
  const checked = v.safeParse(schema, parameters, { abortPipeEarly: true })
  if (checked.success) return checked.output
  const message = checked.issues.map(issue => issue.message).join('; ')
  throw message.includes(QUERY_REQUIRED) ? new MissingQuery(message) : new ValidationError(message)
}
