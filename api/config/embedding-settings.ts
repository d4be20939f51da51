import * as v from 'valibot'
import { strictTable } from './toml-file.ts'

/** `[embeddings]`: a server with OpenAI's embeddings API. */
export interface EmbeddingSettings {
  /** The part before `/embeddings`. */
  url: string
  model: string
  api_key?: string
  min_similarity?: number
  /** Put before each query and each passage, for a model that was trained so. */
  query_prefix?: string
  passage_prefix?: string
}

const SIMILARITY_EXPECTED = 'must be a number from 0 to 1'
const LONGEST_PREFIX = 500

const prefix = v.pipe(
  v.string('must be a string'),
  v.maxLength(LONGEST_PREFIX, `must have at most ${LONGEST_PREFIX} characters`),
)

export function embeddingSchema(text: v.GenericSchema<string>): v.GenericSchema<unknown, EmbeddingSettings> {
  return strictTable({
    url: v.pipe(text, v.check(isServerUrl, 'must be a URL with no password, such as "http://127.0.0.1:11434/v1"')),
    model: text,
    api_key: v.optional(v.pipe(text, v.regex(/^[!-~]+$/, 'must be ASCII with no spaces'))),
    min_similarity: v.optional(
      v.pipe(v.number(SIMILARITY_EXPECTED), v.minValue(0, SIMILARITY_EXPECTED), v.maxValue(1, SIMILARITY_EXPECTED)),
    ),
    query_prefix: v.optional(prefix),
    passage_prefix: v.optional(prefix),
  })
}

function isServerUrl(url: string): boolean {
  return URL.canParse(url) && /^https?:\/\/[^/@\\]+(\/|$)/i.test(url)
}
