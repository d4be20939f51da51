import { parse } from 'node:path/posix'
import * as v from 'valibot'
import { name, version } from '../../../package.json'
import { errorAnswer } from '../../contract/answers.ts'
import { jsonSchemaOf } from '../../contract/json-schema.ts'
import type { Route } from '../route.ts'

const STATUS_NAMES: Record<string, string> = {
  200: 'The answer',
  400: 'A bad request',
  401: 'The API key is missing or wrong',
  403: 'The caller or the Host is not allowed',
  404: 'Search would not show it',
  413: 'The body is too large',
  422: 'A bad parameter; the message names it',
  500: 'The server failed',
  503: 'Too many searches are in flight, or there is no answer from the database',
}

/** Describes `routes` and itself. */
export function openApiRoute(routes: Route[], base: string): Route {
  let document: object | undefined
  const route: Route = {
    path: '/openapi.json',
    summary: 'This document',
    responses: { 200: v.looseObject({ openapi: v.string() }) },
    answer: () => (document ??= describe([...routes, route], base)),
  }
  return route
}

function describe(routes: Route[], base: string): object {
  return {
    openapi: '3.1.0',
    info: { title: name, version },
    // With no base: beside this document, wherever the host has mounted the app.
    servers: [{ url: base || '.' }],
    security: [{ bearer: [] }, { key: [] }, {}],
    components: {
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer' },
        key: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
      },
    },
    paths: Object.fromEntries(routes.map(route => [route.path, { [route.body ? 'post' : 'get']: operation(route) }])),
  }
}

function operation({ path, summary, open, query, body, responses, errors = errorAnswer }: Route): object {
  const { properties = {}, required = [] } = query ? jsonSchemaOf(query) : {}
  const usual = [403, 500, ...(open ? [] : [401]), ...(query ? [422] : []), ...((query ?? body) ? [503] : [])]
  const all: Route['responses'] = { ...Object.fromEntries(usual.map(status => [status, errors])), ...responses }
  return {
    operationId: parse(path).name,
    summary,
    security: open ? [] : undefined,
    parameters: Object.entries(properties).map(([name, { description, ...schema }]) => ({
      name,
      in: 'query',
      description,
      required: required.includes(name),
      schema,
    })),
    requestBody: body && { required: true, content: content(body) },
    responses: Object.fromEntries(
      Object.entries(all).map(([status, schema]) => [
        status,
        { description: STATUS_NAMES[status], content: content(schema) },
      ]),
    ),
  }
}

function content(schema: v.GenericSchema | string): object {
  return typeof schema === 'string'
    ? { [schema]: { schema: { type: 'string' } } }
    : { 'application/json': { schema: jsonSchemaOf(schema) } }
}
