import * as v from 'valibot'
import type { SourcesResponse } from '../contract/answers.ts'
import type { Service } from '../create.ts'

/** What this server has, for the tools' descriptions. */
export interface Offer extends SourcesResponse {
  hasConversations: boolean
}

export type Arguments = Record<string, unknown>

export interface Outcome {
  answer: object
  /** Sentences for the model about the answer. */
  notes?: string[]
  /** One sentence, if the answer is empty only because a source gave none. */
  outage?: string
}

export interface Tool {
  name: string
  describe(offer: Offer): string
  input: v.ObjectEntries
  output: v.ObjectEntries
  /** It is given only arguments that `input` has, not yet checked. */
  call(service: Service, input: Arguments, signal: AbortSignal): Promise<Outcome>
}

/** What any answer may have beside its own members. */
export const NOTES = {
  notes: v.optional(v.pipe(v.array(v.string()), v.description('What to know about this answer, or to try next'))),
}
