// No row stays out of search by meaning in silence, whatever the embeddings server's quirks.
import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { skippableTime } from '../testing/clock.ts'
import { runOn } from '../testing/indexed.ts'
import { startThings } from '../testing/meaning.ts'

const ROWS = [
  { id: 1, title: 'Sofa', body: 'Seats three' },
  { id: 2, title: 'Car', body: 'Red' },
  { id: 3, title: 'Dog', body: 'Barks' },
]
const failsOn = (word, status) => texts => (texts.some(text => text.includes(word)) ? { status } : {})

async function nearest(api, q, match = 'semantic') {
  const { results, incomplete = false } = await api.find(q, { match, limit: 1 })
  return { title: results.things[0]?.title, incomplete }
}

/** An API whose rows have their vectors, and whose searches give up on the server soon. */
async function startImpatient() {
  const { server, start } = await startThings('sqlite', ROWS)
  await start().index()
  const api = start({ top: 'timeout_ms = 400' })
  await api.search.openIndexes({ withVectors: true })
  return { server, api }
}

test.each([400, 500])(
  'a passage that got a %i makes answers incomplete, until a search has it embedded',
  async status => {
    const { server, start } = await startThings('sqlite', ROWS)
    server.fault = failsOn('Barks', status)
    const api = start()
    await api.index()
    for (const match of ['semantic', 'hybrid'])
      expect(await nearest(api, 'couch', match)).toEqual({ title: 'Sofa', incomplete: true })
    expect(await nearest(api, 'Sofa', 'smart')).toEqual({ title: 'Sofa', incomplete: false })

    server.fault = undefined
    skippableTime()(300_000)
    await expect.poll(() => nearest(api, 'puppy')).toEqual({ title: 'Dog', incomplete: false })
  },
)

test('a restart does not forget such a passage, and deleting its row ends the matter', async () => {
  const { db, server, start } = await startThings('sqlite', ROWS)
  server.fault = failsOn('Barks', 400)
  const first = start()
  await first.index()
  await first.search.close()
  const api = start()
  expect(await nearest(api, 'couch')).toEqual({ title: 'Sofa', incomplete: true })
  await db.sql('DELETE FROM things WHERE id = 3')
  expect(await nearest(api, 'couch')).toEqual({ title: 'Sofa', incomplete: false })
})

test("a passage that always fails is not sent with every search, and costs its row's other passages nothing", async () => {
  const body = `${'Barks '.repeat(150)}\n\n${'doctor '.repeat(130)}`
  const { server, start } = await startThings('sqlite', [ROWS[0], { id: 3, title: 'Dog', body }])
  server.fault = failsOn('Barks', 400)
  const api = start()
  await api.index()
  const skip = skippableTime()
  const triesOfASearch = async () => {
    server.take()
    expect(await nearest(api, 'physician')).toEqual({ title: 'Dog', incomplete: true })
    return server.take().filter(text => text.includes('Barks')).length
  }
  for (const _ of [1, 2, 3, 4]) {
    skip(300_000)
    expect(await triesOfASearch()).toBeGreaterThan(0)
  }
  expect([await triesOfASearch(), await triesOfASearch()]).toEqual([0, 0])
})

test('a passing fault does not cut a passage down to its first half', async () => {
  const body = `${'Barks '.repeat(30)}${'doctor '.repeat(20)}`
  const { server, start } = await startThings('sqlite', [{ id: 3, title: 'Dog', body }])
  let failures = 2
  server.fault = texts => (texts[0].includes('doctor') && failures-- > 0 ? { status: 500 } : {})
  const api = start({ embeddings: 'min_similarity = 0.3' })
  await api.index()
  expect(await nearest(api, 'physician')).toEqual({ title: 'Dog', incomplete: false })
})

test('an answer that leaves out an index of 0 is taken', async () => {
  const { server, start } = await startThings('sqlite', ROWS)
  server.fault = (_, { data }) => ({
    body: { data: data.map(entry => ({ ...entry, index: entry.index || undefined })).toReversed() },
  })
  const api = start()
  await api.index()
  const found = await Promise.all(['couch', 'automobile', 'puppy'].map(q => api.near(q, { limit: 1 })))
  expect(found).toEqual([['Sofa'], ['Car'], ['Dog']])
})

test.each(['its deadline', 'its caller'])(
  'a search that %s ends lets the server go on loading its model',
  async cause => {
    const { server, api } = await startImpatient()
    const caller = new AbortController()
    let finishLoading, cancelled
    // As Ollama does: the first request starts the loading, and cancelling it stops that.
    server.fault = (_texts, _body, closed) => {
      cancelled = closed
      if (cause === 'its caller') caller.abort()
      return new Promise(resolve => (finishLoading = resolve))
    }
    const { status } = await api.request('/api/search?q=couch&match=semantic', { signal: caller.signal })
    expect(status).not.toBe(200)
    await expect.poll(() => cancelled).toBeDefined()
    await setTimeout(100)
    expect(cancelled.aborted).toBe(false)

    server.fault = undefined
    finishLoading()
    await expect.poll(() => nearest(api, 'couch')).toEqual({ title: 'Sofa', incomplete: false })
  },
)

test('a server that never answers is left with few requests, and with none after closing', async () => {
  const { server, api } = await startImpatient()
  let open = 0
  server.fault = async (_texts, _body, closed) => {
    open++
    await once(closed, 'abort')
    open--
  }
  await Promise.all(Array.from({ length: 12 }, (_, n) => api.get(`/api/search?q=couch${n}&match=semantic`)))
  await setTimeout(100)
  await expect.poll(() => open).toBe(4)
  await api.search.close()
  await expect.poll(() => open).toBe(0)
})

test('the command query waits past timeout_ms for a model to load', async () => {
  const { server, api } = await startImpatient()
  server.fault = () => setTimeout(600)
  expect((await runOn(api, 'query', 'couch', '--match', 'semantic')).stdout).toContain('Seats three')
})
