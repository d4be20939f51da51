import type { H3Event } from 'h3'
import type { GenericSchema } from 'valibot'
import type { Refusal } from '../core/errors.ts'
import type { Granted } from '../search/access.ts'
import type { EngineOptions } from '../search/engine.ts'

/** One route, as the app serves it and as the OpenAPI document describes it. */
export interface Route {
  path: string
  summary: string
  /** It needs no key and no `authorize`. */
  open?: boolean
  query?: GenericSchema
  /** With one, the method is POST. */
  body?: GenericSchema
  /** By status: the schema of the JSON, or another media type. The usual errors need not be listed. */
  responses: Record<number, GenericSchema | string>
  answer(event: H3Event, options: EngineOptions & { access?: Granted }): unknown
  /** Its answer holds stored records, whose numbers keep all their digits. */
  hasRecords?: boolean
  /** For a route whose clients expect errors of another shape: the status and the body, unless it is the usual one. */
  refusal?(refusal: Refusal): { status?: number; body: object } | undefined
  /** The schema of its usual errors, if they differ. */
  errors?: GenericSchema
}
