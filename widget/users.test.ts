// Two people who use one browser.
import { expect } from '@open-wc/testing'
import { answer, frames, mount, result, SHOP, STORAGE_KEY, until } from './testing/palette.ts'

const base64url = text =>
  btoa(String.fromCharCode(...new TextEncoder().encode(text)))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '')
const jwt = sub => `e30.${base64url(JSON.stringify({ sub }))}.signature`

/** A palette whose results are titled with the user that they are for. `session.sub` is who is signed in. */
async function signedIn(sub, attributes = '') {
  const session = { sub, expired: undefined, wait: undefined }
  const users = new Map()
  const token = async () => {
    await session.wait
    if (session.sub === null) return new Response('', { status: 401 })
    users.set(`Bearer ${jwt(session.sub)}`, session.sub)
    return { token: jwt(session.sub) }
  }
  const respond = (_, __, { headers }) => {
    const user = users.get(headers.Authorization)
    if (user && user === session.expired) return new Response('', { status: 401 })
    return answer([result('orders', `for ${user}`)])
  }
  const palette = await mount({
    attributes: `debounce="0" token-url="/token" ${attributes}`,
    token,
    respond,
    sources: SHOP,
  })
  const listed = async () => {
    await palette.hide()
    await palette.show()
    await until(() => palette.$('.chips').checkVisibility())
    return palette.titles()
  }
  return { ...palette, session, listed }
}

const comeBackIntoView = () => document.dispatchEvent(new Event('visibilitychange'))

describe('recent searches with token-url', () => {
  for (const attributes of ['', 'storage-key="search-1"']) {
    it(`follow the token's sub, with ${attributes || 'no storage-key'}`, async () => {
      const palette = await signedIn(1, attributes)
      await palette.show('first')
      palette.session.sub = 'zoë?>>'
      expect(await palette.listed()).to.eql([])
      await palette.show('second')
      expect(await palette.listed()).to.eql(['second'])
      palette.session.sub = '1'
      expect(await palette.listed()).to.eql(['first'])
    })
  }

  it('do not show before the token has come', async () => {
    localStorage.setItem('mine', '["old"]')
    const palette = await signedIn(undefined, 'storage-key="mine"')
    const token = Promise.withResolvers()
    palette.session.wait = token.promise
    await palette.show()
    await frames()
    expect(palette.titles()).to.eql([])
    token.resolve()
    await until(() => palette.titles().join() === 'old')
  })

  it('are neither stored nor shown with no sub and no storage-key', async () => {
    localStorage.setItem(STORAGE_KEY, '["anyone\'s"]')
    const palette = await signedIn(undefined)
    await palette.show('mine')
    expect([await palette.listed(), { ...localStorage }]).to.eql([[], { [STORAGE_KEY]: '["anyone\'s"]' }])
  })

  it("under the host's key become those of the user who loaded the page", async () => {
    localStorage.setItem('search-42', '["old"]')
    const palette = await signedIn('a-uuid', 'storage-key="search-42"')
    expect(await palette.listed()).to.eql(['old'])
    palette.session.sub = 'another'
    expect(await palette.listed()).to.eql([])
  })

  it("under the host's key do not go to someone who signed in from another tab", async () => {
    localStorage.setItem('search-42', '["old"]')
    const palette = await signedIn('2', 'storage-key="search-42"')
    comeBackIntoView()
    expect(await palette.listed()).to.eql([])
    palette.session.sub = '42'
    expect(await palette.listed()).to.eql(['old'])
  })
})

describe('a palette that was left open', () => {
  it('drops its results as it comes back into view, and asks again with a new token', async () => {
    const palette = await signedIn('ada')
    await palette.show('sofa')
    const token = Promise.withResolvers()
    palette.session.wait = token.promise
    comeBackIntoView()
    await palette.element.updateComplete
    expect([palette.titles(), palette.tokenRequests.length]).to.eql([[], 2])
    token.resolve()
    await until(() => palette.titles().join() === 'for ada')
    expect(palette.input.value).to.equal('sofa')
  })

  for (const [name, notice] of Object.entries({
    'its tab comes back into view': comeBackIntoView,
    'its window gets the focus': () => dispatchEvent(new Event('focus')),
    'the token runs out': palette => {
      palette.session.expired = 'ada'
      palette.element.show('sofa bed')
    },
  })) {
    it(`keeps nothing of the first user when ${name}`, async () => {
      const palette = await signedIn('ada')
      await palette.show('sofa')
      palette.session.sub = 'bo'
      notice(palette)
      await until(() => !palette.input.value)
      expect(palette.titles()).to.eql([])
      await palette.show('lamp')
      expect([palette.titles(), await palette.listed()]).to.eql([['for bo'], ['lamp']])
    })

    it(`shows no results after a logout when ${name}`, async () => {
      const palette = await signedIn('ada')
      await palette.show('sofa')
      palette.session.sub = null
      notice(palette)
      await until(() => palette.status().includes('signed in'))
      expect(palette.titles()).to.eql([])
    })
  }

  it('keeps its rows when its window gets the focus from the same user', async () => {
    const palette = await signedIn('ada')
    await palette.show('sofa')
    dispatchEvent(new Event('focus'))
    await frames()
    expect([palette.tokenRequests.length, palette.requests.length, palette.titles()]).to.eql([2, 1, ['for ada']])
  })
})
