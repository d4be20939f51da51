// Listing: the rows that pass the filters, newest first, with no words.
import type { SearchResponse } from '../contract/answers.ts'
import { listRequest } from '../contract/requests.ts'
import { Page } from './page.ts'
import { parse } from './parse.ts'
import { toResults } from './result.ts'
import type { Scope } from './scope.ts'
import { answerWith, startPaging } from './search.ts'
import { listStep } from './steps.ts'

export async function list(scope: Scope, parameters: unknown): Promise<SearchResponse> {
  const request = parse(listRequest, parameters)
  const run = startPaging(scope, request, '', true)
  const { page, results } = await run.complete(async () => {
    const page = new Page(run, request.offset, request.limit, new Map())
    await page.addSteps([listStep])
    return { page, results: await toResults(run, await page.read()) }
  })
  return answerWith(scope, run, page, results)
}
