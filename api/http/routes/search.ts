import { getQuery } from 'h3'
import { errorAnswer, previewAnswer, searchAnswer, sourcesAnswer } from '../../contract/answers.ts'
import { listRequest, previewRequest, searchRequest } from '../../contract/requests.ts'
import type { Engine } from '../../search/engine.ts'
import type { Route } from '../route.ts'

/** All that the palette asks for. */
export function searchRoutes(engine: Engine): Route[] {
  return [
    {
      path: '/api/search',
      summary: 'A page of results from each category',
      query: searchRequest,
      responses: { 200: searchAnswer },
      answer: (event, options) => engine.search(getQuery(event), options),
    },
    {
      path: '/api/search/list',
      summary: 'A page of the rows that pass, from each category, newest first',
      query: listRequest,
      responses: { 200: searchAnswer },
      answer: (event, options) => engine.list(getQuery(event), options),
    },
    {
      path: '/api/search/sources',
      summary: 'The categories and butlers, in display order',
      responses: { 200: sourcesAnswer },
      answer: (_, options) => engine.sources(options),
    },
    {
      path: '/api/search/preview',
      summary: 'One result at more length',
      query: previewRequest,
      responses: { 200: previewAnswer, 404: errorAnswer },
      answer: (event, options) => engine.preview(getQuery(event), options),
    },
  ]
}
