import { fixture, nextFrame, waitUntil } from '@open-wc/testing'
import {
  emulateMedia,
  executeServerCommand,
  resetMouse,
  sendKeys,
  sendMouse,
  setViewport,
} from '@web/test-runner-commands'
import sinon from 'sinon'
// The script as it is built.
import '/assets/butler-search.js'

export const STORAGE_KEY = 'butlers:recent-searches'

/** Firefox's driver cannot change media features; it is started with those below. */
export const canEmulate = !navigator.userAgent.includes('Firefox')

// Without the opening animation, positions are final at once.
beforeEach(async () => {
  if (canEmulate) await emulateMedia({ colorScheme: 'light', reducedMotion: 'reduce' })
  await setViewport({ width: 800, height: 600 })
  localStorage.clear()
  sinon.stub(navigator, 'platform').value('Linux x86_64')
})
afterEach(async () => {
  sinon.restore()
  listeners.abort()
  listeners = new AbortController()
  await resetMouse()
})

let listeners = new AbortController()

/** Collects events until the test ends. */
export function record(target, type, options) {
  const events = []
  target.addEventListener(type, event => events.push(event), { ...options, signal: listeners.signal })
  return events
}

export function result(category, title, rest = {}) {
  return {
    id: title,
    title,
    butler: 'health',
    category,
    url: `#${category}-${encodeURIComponent(title)}`,
    excerpt: 'a morning walk',
    highlights: { title: [], excerpt: [[2, 9]] },
    time: '2026-03-01T09:30:00.000Z',
    ...rest,
  }
}

export function answer(found, rest = {}) {
  const results = { sessions: [], contacts: [], entities: [], state: [], skills: [], research: [] }
  for (const item of found) (results[item.category] ??= []).push(item)
  return { results, total: found.length, more: [], degraded: [], ...rest }
}

export const MORNING = answer([result('sessions', 'First'), result('sessions', 'Second'), result('skills', 'Third')])

export const SOURCES = {
  categories: ['sessions', 'contacts', 'skills', 'open orders'].map(name => ({ name })),
  butlers: ['general', 'health', 'home'],
}

/** An application with no butlers. */
export const SHOP = {
  categories: [
    {
      name: 'orders',
      filters: [{ name: 'status', values: ['paid', 'pending', 'On hold'] }, { name: 'customer_id.country' }],
    },
    { name: 'customers', filters: [{ name: 'city' }, { name: 'status', values: ['paid', 'vip'] }] },
  ],
  butlers: ['public'],
  hasButlers: false,
}

export function until(condition) {
  return waitUntil(condition, String(condition), { timeout: 10_000, interval: 10 })
}

/** A press with modifiers, such as `Control+k`. */
export async function press(chord) {
  const keys = chord.split('+')
  const last = keys.pop()
  for (const down of keys) await sendKeys({ down })
  await sendKeys({ press: last })
  for (const up of keys) await sendKeys({ up })
}

export const type = text => sendKeys({ type: text })

/** For the time between a user's two clicks or keys. */
export const sleep = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds))

/** For keys of layouts that the test browser does not have. Returns the event. */
export function keydown(target, init) {
  const event = new KeyboardEvent('keydown', { bubbles: true, composed: true, cancelable: true, ...init })
  target.dispatchEvent(event)
  return event
}

export function mouse(action, element, nudge = 0) {
  const { x, y, width, height } = element.getBoundingClientRect()
  return sendMouse({ type: action, position: [Math.round(x + width / 2) + nudge, Math.round(y + height / 2)] })
}

/** Two clicks, which the browser counts as a double click. */
export function doubleClick(element) {
  const { x, y, width, height } = element.getBoundingClientRect()
  return executeServerCommand('double-click', { x: x + width / 2, y: y + height / 2 })
}

/** Lets the browser paint a few times, for tests of what must not happen. */
export async function frames(count = 5) {
  for (let frame = 0; frame < count; frame++) await nextFrame()
}

/** An open palette that shows `found`. */
export async function showing(found, options) {
  const palette = await mount({ respond: () => answer(found), ...options })
  await palette.show('morning')
  return palette
}

const asResponse = body => (body instanceof Response ? body : Response.json(body))

/** A palette on a page. `respond` gives a body, a Response or a promise of either, for a query. */
export async function mount({
  attributes = 'debounce="0"',
  respond = () => MORNING,
  sources,
  preview,
  token,
  commands,
  page = '',
  slots = '',
} = {}) {
  const host = await fixture(`<div>${page}<butler-search ${attributes}>${slots}</butler-search></div>`)
  const element = host.querySelector('butler-search')
  const requests = []
  const sourcesRequests = []
  const previewRequests = []
  const tokenRequests = []
  element.commands = commands
  element.fetch = async (address, init) => {
    const url = new URL(address)
    if (url.pathname === '/token') return asResponse(await token(tokenRequests.push(init)))
    if (url.pathname.endsWith('/sources')) {
      sourcesRequests.push(url)
      return sources
        ? asResponse(await (typeof sources === 'function' ? sources(init) : sources))
        : new Response('', { status: 404 })
    }
    if (url.pathname.endsWith('/preview')) {
      previewRequests.push({ ...Object.fromEntries(url.searchParams), ...init })
      return preview ? Response.json(await preview(url.searchParams.get('id'))) : new Response('', { status: 404 })
    }
    requests.push({ url, q: url.searchParams.get('q'), ...init })
    return asResponse(await respond(url.searchParams.get('q'), url.searchParams, init))
  }
  await element.updateComplete
  const $ = selector => element.shadowRoot.querySelector(selector)
  const all = selector => [...element.shadowRoot.querySelectorAll(selector)]
  const texts = selector => all(selector).map(node => node.textContent.trim())
  const settled = async () => {
    await element.updateComplete
    await until(() => !$('[role=progressbar]'))
  }
  return {
    host,
    element,
    requests,
    sourcesRequests,
    previewRequests,
    tokenRequests,
    /** The last search's parameters, but for `match` and `fresh`. */
    asked: () =>
      Object.fromEntries([...requests.at(-1).url.searchParams].filter(([name]) => !['match', 'fresh'].includes(name))),
    focused: () => element.shadowRoot.activeElement?.textContent.trim(),
    $,
    all,
    texts,
    settled,
    input: $('input'),
    isOpen: () => $('dialog').open,
    titles: () => texts('.title, .query'),
    /** The highlighted titles; there should be one. */
    active: () => texts('[aria-selected=true] :is(.title, .query)'),
    visibleText: () => $('.results').innerText,
    status: () => $('[role=status]').textContent.replace(/\s+/g, ' ').trim(),
    recents: () => JSON.parse(localStorage.getItem(STORAGE_KEY)),
    async show(query) {
      element.show(query)
      await settled()
    },
    async hide() {
      element.hide()
      await element.updateComplete
    },
  }
}
