import { afterAll, beforeEach, expect, test } from 'vitest'
import { startEmbeddingsServer, vectorOf } from '../../testing/embeddings-server.ts'
import { EmbeddingsClient } from './client.ts'

const KEY = 'sk-sample-key'
const server = await startEmbeddingsServer({ key: KEY })
afterAll(() => server.close())
beforeEach(() => {
  server.fault = undefined
  server.take()
})
const client = (more = {}) => new EmbeddingsClient({ url: `${server.url}/`, model: 'sample', api_key: KEY, ...more })
const { signal } = new AbortController()
const TEXTS = ['one', 'two', 'three']

test('entries go by their index, in whatever order they come', async () => {
  server.fault = (_, body) => ({ body: { data: body.data.toReversed() } })
  expect(await client().embedBatch(TEXTS, signal)).toEqual(TEXTS.map(text => vectorOf(text)))
})

test.each([
  [data => data.slice(1), /one entry for each text/],
  [data => data.map(entry => ({ ...entry, index: 0 })), /one entry for each text/],
  [data => data.map(({ embedding }) => ({ embedding })), /one entry for each text/],
  [data => data.map(entry => ({ ...entry, embedding: [null] })), /list of vectors/],
  [data => data.map(entry => ({ ...entry, embedding: entry.embedding.slice(entry.index) })), /different lengths/],
])('a wrong answer is not taken, nor asked for again: %#', async (spoil, message) => {
  server.fault = (_, body) => ({ body: { data: spoil(body.data) } })
  await expect(client().embedBatch(TEXTS, signal)).rejects.toThrow(message)
  expect(server.requests).toHaveLength(1)
})

test('a batch is tried again after a 429, no sooner than the server asks', async () => {
  const times = []
  server.fault = () => (times.push(performance.now()) === 1 ? { status: 429, headers: { 'retry-after': '0.45' } } : {})
  const causes = []
  expect(await client().embedBatch(TEXTS, signal, cause => causes.push(cause))).toHaveLength(3)
  expect(causes).toEqual(['The embeddings server answered 429; trying again'])
  expect(times[1] - times[0]).toBeGreaterThan(450)
})

test('a text that the server refuses holds up no other, but a server that refuses all is an error', async () => {
  server.fault = texts => (texts.includes('two') ? { status: 400 } : {})
  expect(await client().embedBatch(TEXTS, signal)).toEqual([vectorOf('one'), null, vectorOf('three')])
  server.fault = () => ({ status: 400, body: { error: { message: 'no such model' } } })
  await expect(client().embedBatch(TEXTS, signal)).rejects.toThrow('answered 400: no such model')
})

test('no message has the key, and no redirect is followed', async () => {
  await expect(client({ api_key: 'sk-wrong' }).embedQuery('a', 5000)).rejects.toThrow(/^[\w ]+401; check api_key$/)
  server.fault = () => ({ status: 429, body: { error: `${KEY} is over its quota` } })
  await expect(client().embedQuery('a', 5000)).rejects.toThrow('429: [api_key] is over its quota')
  server.fault = () => ({ status: 307, headers: { location: `${server.url}/embeddings` } })
  await expect(client().embedQuery('a', 5000)).rejects.toThrow('answered 307')
})
