// The main search: a page of each category.
import type { SearchResponse, SearchResult } from '../contract/answers.ts'
import { dayOf } from '../contract/instant.ts'
import { type ListRequest, searchRequest } from '../contract/requests.ts'
import { spell } from '../text/corrections.ts'
import { afterKind } from '../text/kinds.ts'
import type { ParsedQuery } from '../text/query.ts'
import { bestOf } from './best.ts'
import { cascade } from './cascade.ts'
import { meaningFor } from './meaning.ts'
import { Page } from './page.ts'
import { parse } from './parse.ts'
import { linkSteps } from './pasted-link.ts'
import { rankedSteps } from './ranked.ts'
import { toResults } from './result.ts'
import type { Run } from './run.ts'
import type { Scope } from './scope.ts'
import { matchStep } from './steps.ts'

export async function search(scope: Scope, parameters: unknown): Promise<SearchResponse> {
  const { q, match, ...request } = parse(searchRequest, parameters)
  const { offset, limit } = request
  const run = startPaging(scope, request, q, match === 'literal')
  const query = match === 'literal' ? undefined : await scope.context.parser.parse(q)
  const afterKinds = query ? await restsOf(query, scope) : new Map()

  const { page, hits, results } = await run.complete(async () => {
    const page = new Page(run, offset, limit, afterKinds, meaningFor(run, match, q))
    if (!query) await page.addSteps([matchStep({ by: 'literal', text: q, asStored: true }, 'literal')])
    else if (match === 'ranked') await page.addSteps([...linkSteps(run, q), ...rankedSteps(query)])
    else if (match !== 'semantic') await cascade(run, query, page)
    if (query) await page.addNearest(query)
    const hits = await page.read()
    return { page, hits, results: await toResults(run, hits) }
  })

  const correction = query && page.correctionFor(hits, query)
  const byTypo = results.filter(({ matchedBy }) => matchedBy === 'typo')
  const correctedText = [...byTypo, ...results].flatMap(({ title, excerpt }) => [title, excerpt])
  const inDisplayOrder = scope.inventory.categories.flatMap(({ name }) =>
    hits.filter(({ source }) => source.category === name),
  )
  const best = query && offset === 0 ? bestOf(inDisplayOrder, q) : undefined
  return answerWith(scope, run, page, results, {
    ...(best && { best: results[hits.indexOf(best)] }),
    ...(query && correction && { corrected: spell(query, correction, correctedText.join(' ')) }),
  })
}

/** `text` is what a table with no index is asked for, and `isEnough` says whether that gives its complete answer. */
export function startPaging(scope: Scope, request: ListRequest, text: string, isEnough: boolean): Run {
  const { limit, offset, categories, butlers, after, before, timeZone, filter, fresh } = request
  return scope.start({
    categories,
    butlers,
    after,
    before,
    days: timeZone ? { after: dayOf(after, timeZone), before: dayOf(before, timeZone) } : undefined,
    tests: filter?.map(test => ({ ignoresCase: true, ...test })),
    lag: fresh ? undefined : 'as configured',
    fallback: { text, count: offset + limit + 1, isEnough },
  })
}

export function answerWith(
  scope: Scope,
  run: Run,
  page: Page,
  results: SearchResult[],
  ofQuery?: Pick<SearchResponse, 'best' | 'corrected'>,
): SearchResponse {
  const { degraded, ...completeness } = run.completeness()
  const named = [...scope.confirmed().categories.map(({ name }) => name), ...degraded.map(({ category }) => category)]
  const shown = scope.inventory.categories.map(({ name }) => name).filter(name => named.includes(name))
  return {
    results: Object.fromEntries(shown.map(name => [name, results.filter(({ category }) => category === name)])),
    total: results.length,
    more: shown.filter(name => page.hasMore(name)),
    degraded: shown.flatMap(name => degraded.filter(({ category }) => category === name)),
    ...ofQuery,
    ...completeness,
  }
}

/** For each category whose name or label starts the query, the rest of the query. */
async function restsOf(query: ParsedQuery, { inventory, context }: Scope): Promise<Map<string, ParsedQuery>> {
  const rests = new Map<string, ParsedQuery>()
  for (const { name, label } of query.words.length > 1 ? inventory.categories : []) {
    const rest = afterKind(name, query) ?? afterKind(label, query)
    if (rest) rests.set(name, await context.parser.parse(rest))
  }
  return rests
}
