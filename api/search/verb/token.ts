// A continuation token holds all that the next page needs, so any copy of the server can take it.
// It is checked for damage, not signed: a made-up one can find nothing that its maker could not search for.
import { createHash } from 'node:crypto'
import * as v from 'valibot'
import type { VerbRequest } from '../../contract/requests.ts'
import { ValidationError } from '../../core/errors.ts'
import type { Word } from '../../text/words.ts'

const storable = v.pipe(
  v.string(),
  v.excludes('\0'),
  v.check(text => text.isWellFormed()),
)
/** JSON has no infinity. */
const float = v.pipe(v.string(), v.transform(Number), v.number())

const schema = v.object({
  search: v.string(),
  /** The last result that was given, and the step that found it. */
  step: v.pipe(v.number(), v.integer(), v.minValue(0)),
  last: v.object({ rank: float, time: float, sortId: storable, source: storable, table: v.optional(storable) }),
  /** Settled on the first page, since new rows would change them. */
  corrections: v.pipe(
    v.array(
      v.pipe(
        v.array(
          v.object({
            text: v.pipe(storable, v.nonEmpty(), v.maxLength(10_000)),
            place: v.picklist(['anywhere', 'start', 'stem', 'whole', 'phrase']),
          }),
        ),
        v.nonEmpty(),
        v.maxLength(512),
      ),
    ),
    v.maxLength(5),
  ),
})

export type Continuation = Omit<v.InferOutput<typeof schema>, 'search' | 'corrections'> & { corrections: Word[][] }

export function writeToken(request: VerbRequest, { last, ...rest }: Continuation): string {
  const content = {
    search: fingerprint(request),
    ...rest,
    last: { ...last, rank: String(last.rank), time: String(last.time) },
  }
  const body = Buffer.from(JSON.stringify(content)).toString('base64url')
  return body + digest(body)
}

export function readToken(request: VerbRequest, token: string): Continuation {
  const body = token.slice(0, -digest('').length)
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), Buffer.from(body, 'base64url').toString())
  if (!read.success || token !== body + digest(body)) {
    throw new ValidationError('continuation_token is damaged; send it just as the page before gave it')
  }
  if (read.output.search !== fingerprint(request)) {
    throw new ValidationError('continuation_token belongs to another query; only limit may change between pages')
  }
  return read.output
}

function fingerprint({ query, target_type, coverage, strategy, effort, threshold }: VerbRequest): string {
  return digest(JSON.stringify([query, target_type, coverage, strategy, effort, threshold]))
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 12)
}
