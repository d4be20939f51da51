import { expect } from '@open-wc/testing'
import { answer, frames, MORNING, mount, mouse, result, SHOP, until } from './testing/palette.ts'

const attributes = 'debounce="0" token-url="/token"'
const numbered = count => ({ token: `t${count}` })
const refusal = () => Response.json({ error: { message: 'Sign in' } }, { status: 401 })
const bearer = ({ headers }) => headers.Authorization

describe('token-url', () => {
  it('is fetched on first use, once for all requests, with cookies and past the cache', async () => {
    const palette = await mount({ attributes, token: numbered, sources: SHOP })
    expect(palette.tokenRequests).to.eql([])
    for (const query of ['a', 'b']) await palette.show(query)
    expect(palette.requests.map(bearer)).to.eql(['Bearer t1', 'Bearer t1'])
    expect(palette.tokenRequests.map(({ credentials, cache }) => [credentials, cache])).to.eql([
      ['include', 'no-store'],
    ])
  })

  it('is fetched once more for all the requests that got a 401', async () => {
    const unlessExpired = (init, body) => (bearer(init) === 'Bearer t1' ? refusal() : body)
    const palette = await mount({
      attributes,
      token: numbered,
      sources: init => unlessExpired(init, SHOP),
      respond: (_, __, init) => unlessExpired(init, MORNING),
    })
    await palette.show('a')
    await until(() => palette.$('.chips').checkVisibility())
    expect([palette.titles().length, palette.tokenRequests.length]).to.eql([3, 2])
  })

  it('gives up at the second 401', async () => {
    const palette = await mount({ attributes, token: numbered, sources: SHOP, respond: refusal })
    await palette.show('a')
    await frames()
    expect([palette.requests.map(bearer), palette.status()]).to.eql([
      ['Bearer t1', 'Bearer t2'],
      'Search failedSign in',
    ])
  })

  for (const [name, failure] of Object.entries({
    'a 403': () => new Response('', { status: 403 }),
    'a login page': () => new Response('<html>'),
    'no token': () => ({ token: null }),
  })) {
    it(`says so after ${name}, asks the API nothing, and recovers with Retry`, async () => {
      let token = failure
      const palette = await mount({ attributes, token: count => token(count), sources: SHOP })
      await palette.show('a')
      expect(palette.status()).to.contain('Could not check that you are signed in.')
      expect([palette.requests, palette.sourcesRequests]).to.eql([[], []])
      token = numbered
      await mouse('click', palette.$('.retry'))
      await until(() => palette.titles().length === 3 && palette.$('.chips').checkVisibility())
    })
  }

  for (const [name, change] of Object.entries({
    'reopening': element => [element.hide(), element.show('a')],
    'a new token-url': element => element.setAttribute('token-url', '/token?again'),
  })) {
    it(`leaves nothing of one user to the next after ${name}`, async () => {
      const second = Promise.withResolvers()
      const palette = await mount({
        attributes,
        token: count => (count > 1 ? second.promise : { token: 'first' }),
        sources: init => ({ categories: [{ name: bearer(init) }, { name: 'other' }] }),
        respond: (_, __, init) => answer([result('orders', bearer(init))]),
      })
      await palette.show('a')
      await until(() => palette.texts('.title, .chips button').filter(text => text === 'Bearer first').length === 2)
      change(palette.element)
      await palette.element.updateComplete
      expect(palette.$('dialog').textContent).not.to.contain('first')
      second.resolve({ token: 'second' })
      await until(() => palette.titles().join() === 'Bearer second')
    })
  }
})
