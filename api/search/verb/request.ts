import * as v from 'valibot'
import { MAX_LIMIT, oneOf, parameterObject, queryText, wholeNumber } from '../parameters.ts'

const THRESHOLD_EXPECTED = 'threshold must be a number from 0 to 1'

export const verbSchema = parameterObject({
  op: v.literal('search', 'op must be "search", the only verb here'),
  query: queryText('query'),
  target_type: v.nullish(oneOf('target_type', ['entity', 'fact', 'all']), 'all'),
  coverage: v.nullish(oneOf('coverage', ['names', 'content', 'full']), 'content'),
  strategy: v.nullish(
    v.picklist(
      ['fuzzy', 'auto'],
      ({ input }) => `strategy must be fuzzy or auto${input === 'semantic' ? ': semantic search is not offered' : ''}`,
    ),
    'auto',
  ),
  effort: v.nullish(oneOf('effort', ['quick', 'standard', 'deep']), 'standard'),
  limit: v.nullish(wholeNumber('limit', 1, MAX_LIMIT), MAX_LIMIT),
  threshold: v.nullish(
    v.pipe(v.number(THRESHOLD_EXPECTED), v.minValue(0, THRESHOLD_EXPECTED), v.maxValue(1, THRESHOLD_EXPECTED)),
    0,
  ),
  continuation_token: v.nullish(v.string('continuation_token must be the string that the page before gave')),
})

export type VerbRequest = v.InferOutput<typeof verbSchema>
