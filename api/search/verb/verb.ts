// The search verb: the steps of `smart` as one list over all categories, with scores and continuation tokens.
import type { SearchResult, VerbResponse } from '../../contract/answers.ts'
import { verbRequest } from '../../contract/requests.ts'
import { ValidationError } from '../../core/errors.ts'
import { fitRecord, parseRecord } from '../../text/record.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { cascade } from '../cascade.ts'
import { type Hit, type ReadHit, readPage } from '../hits.ts'
import { meaningFor } from '../meaning.ts'
import { parse } from '../parse.ts'
import { toResults } from '../result.ts'
import type { Scope } from '../scope.ts'
import { List, markOf } from './list.ts'
import { readToken, writeToken } from './token.ts'

type Shown = Omit<VerbResponse['results'][number], 'kind' | 'score'>

const QUICK_LAG_MS = 30_000
const FALLBACK_ROWS = 1000
const DEEP_TIMEOUT_FACTOR = 5
/** The details that hold another record's `uuid`. */
const REFERENCES = ['group_id', 'derived_from']

export async function searchVerb(scope: Scope, body: unknown): Promise<VerbResponse> {
  const request = parse(verbRequest, body)
  const { query, target_type, coverage, strategy, effort, limit, continuation_token: token } = request
  if (strategy === 'semantic' && !scope.context.embedder)
    throw new ValidationError('strategy must be fuzzy or auto: semantic search is not offered')
  const resumed = token == null ? undefined : readToken(request, token)
  const run = scope.start({
    where: ({ kind }) => kind !== undefined && [kind, 'all'].includes(target_type),
    timeoutFactor: effort === 'deep' ? DEEP_TIMEOUT_FACTOR : 1,
    lag: effort === 'quick' ? QUICK_LAG_MS : undefined,
    fallback: { text: query, count: FALLBACK_ROWS, isEnough: false },
  })
  const parsed = await scope.context.parser.parse(query)

  const { listed, corrections, hits, results } = await run.complete(async () => {
    const list = new List(run, request, resumed)
    const meaning = strategy === 'semantic' && meaningFor(run, strategy, query)
    if (meaning) {
      await list.addNearest(meaning, parsed)
    } else {
      await cascade(run, parsed, list)
      await list.finish(parsed)
    }
    const hits = await readPage(
      run,
      list.listed.slice(0, limit).map(({ hit }) => hit),
      true,
    )
    return { listed: list.listed, corrections: list.corrections, hits, results: await toResults(run, hits) }
  })

  const scoreOf = ({ view, doc }: Hit): number =>
    listed.find(({ hit }) => hit.view === view && hit.doc === doc)?.score ?? 0
  const last = listed.length > limit ? listed[limit - 1] : undefined
  return {
    query,
    target_type,
    coverage,
    strategy,
    effort,
    count: hits.length,
    results: hits.map((hit, place) => ({
      kind: hit.source.kind ?? 'entity',
      ...recordOf(hit, results[place] as SearchResult, hits.length, scope.context.secrets),
      score: scoreOf(hit),
    })),
    continuation_token: last ? writeToken(request, { step: last.step, last: markOf(last.hit), corrections }) : null,
    ...run.completeness(),
  }
}

/** A row that is a record of its own goes by the names that its application gives it. */
function recordOf({ row, source }: ReadHit, result: SearchResult, count: number, secrets: SecretNames): Shown {
  if (row.record === undefined) return { uuid: row.id, type: source.category, data: result }
  const details = parseRecord(row.details ?? '{}', secrets) as Record<string, unknown>
  for (const name of REFERENCES) if (details[name]) details[name] = `${source.uuidPrefix ?? ''}${details[name]}`
  // They share one limit. A path that was cut is within the data, but for one that starts with `..`.
  const { value, truncated } = fitRecord({ ...details, data: parseRecord(row.record, secrets) }, count)
  const cut = truncated?.map(({ path, length }) => ({
    path: path[0] === 'data' ? path.slice(1) : ['..', ...path],
    length,
  }))
  return {
    uuid: (source.uuidPrefix ?? '') + row.id,
    type: row.title,
    ...(value as { data: unknown }),
    ...(cut && { truncated: cut }),
  }
}
