// A stand-in for a server with OpenAI's embeddings API. It knows no language: a text's vector is the sum of a random
// one for each of its words, and the words of a group in KINDRED share theirs.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'

const KINDRED = [
  ['sofa', 'couch', 'settee'],
  ['car', 'automobile', 'vehicle'],
  ['doctor', 'physician'],
  ['dog', 'puppy', 'hound'],
  ['cheap', 'inexpensive'],
]
const MOST_INPUTS = 2048

export function vectorOf(text, dimensions = 256) {
  const sum = Array.from({ length: dimensions }, () => 0)
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) {
    const meaning = KINDRED.find(group => group.includes(word))?.[0] ?? word
    const bytes = createHash('shake128', { outputLength: dimensions }).update(meaning).digest()
    bytes.forEach((byte, at) => (sum[at] += byte - 127.5))
  }
  const length = Math.hypot(...sum) || 1
  return sum.map(number => number / length)
}

/**
 * It keeps its `requests`. `fault` is given each one's texts, the right answer and a signal that fires when the
 * connection is done with, and may resolve to a `status`, `headers` or `body` to send instead.
 */
export async function startEmbeddingsServer({ key } = {}) {
  const standIn = { requests: [], fault: undefined, dimensions: 256 }
  const refusal = (status, message) => ({ status, body: { error: { message, type: 'invalid_request_error' } } })

  async function answer(request, closed) {
    if (request.method !== 'POST' || request.url !== '/v1/embeddings') return refusal(404, 'Unknown request URL')
    const given = request.headers.authorization?.replace('Bearer ', '')
    if (key && given !== key) return refusal(401, `Incorrect API key provided: ${given}`)
    const { model, input } = JSON.parse(await readText(request))
    const texts = [input].flat()
    if (!model || texts.length === 0 || texts.length > MOST_INPUTS || texts.some(text => !text))
      return refusal(400, 'model and input are required, and no input may be empty')
    standIn.requests.push({ model, texts })
    const data = texts.map((text, index) => ({
      object: 'embedding',
      index,
      embedding: vectorOf(text, standIn.dimensions),
    }))
    const body = { object: 'list', data, model, usage: { prompt_tokens: texts.length, total_tokens: texts.length } }
    return { status: 200, body, ...(await standIn.fault?.(texts, body, closed)) }
  }

  const server = createServer(async (request, response) => {
    const closing = new AbortController()
    response.on('close', () => closing.abort())
    const { status, headers, body } = await answer(request, closing.signal)
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return Object.assign(standIn, {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    /** The texts that it has been sent since this was last called. */
    take: () => standIn.requests.splice(0).flatMap(({ texts }) => texts),
    close() {
      server.close()
      server.closeAllConnections()
    },
  })
}
