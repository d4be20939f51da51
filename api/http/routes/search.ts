import { getQuery } from 'h3'
import { previewAnswer, searchAnswer, sourcesAnswer } from '../../search/answer-schemas.ts'
import { searchSchema } from '../../search/categories.ts'
import type { Engine } from '../../search/engine.ts'
import { previewSchema } from '../../search/preview.ts'
import { errorAnswer } from '../errors.ts'
import type { Route } from '../route.ts'

/** All that the palette asks for. */
export function searchRoutes(engine: Engine): Route[] {
  return [
    {
      path: '/api/search',
      summary: 'A page of results from each category',
      query: searchSchema,
      responses: { 200: searchAnswer },
      answer: (event, options) => engine.search(getQuery(event), options),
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
      query: previewSchema,
      responses: { 200: previewAnswer, 404: errorAnswer },
      answer: (event, options) => engine.preview(getQuery(event), options),
    },
  ]
}
