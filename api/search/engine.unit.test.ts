// The engine on sources that live in memory, where a test decides what fails and when.
import { expect, test } from 'vitest'
import { SourceError, StaleTable } from '../core/errors.ts'
import { SkillsTable } from '../stores/files/skills.ts'
import { QueryParser } from '../text/query.ts'
import { SecretNames } from '../text/secrets.ts'
import { Engine } from './engine.ts'

const never = () => new Promise(() => {})

/** `change` alters the table that each opening gives. */
function engineOn(names, change, timeoutMs = 60_000) {
  const files = { list: () => ({ skills: names.map(name => ({ name, text: '', bodyStart: 0 })), problems: [] }) }
  const open = async () => {
    const table = new SkillsTable(files, 'english', () => {})
    return [Object.assign(table, change(new SkillsTable(files, 'english', () => {})))]
  }
  const source = { category: 'notes', butler: 'general', link: async () => () => undefined, open }
  const inventory = { categories: [{ name: 'notes' }], butlers: ['general'], sources: [source] }
  const settings = { timeoutMs, maxInFlight: 8, secrets: new SecretNames(), parser: new QueryParser(['english']) }
  return new Engine({ offered: async () => inventory, confirmed: () => inventory }, settings, { warn() {}, error() {} })
}

const titles = ({ results }) => results.notes.map(({ title }) => title)

test("when a later step runs out of time, the first one's results are still given", async () => {
  const slowWords = () => ({ lexicons: never })
  const answer = await engineOn(['steam'], slowWords, 500).search({ q: 'tea', match: 'smart' })
  expect(answer).toMatchObject({ total: 1, degraded: [], incomplete: true })
})

test('a source that fails in the first step is named', async () => {
  const denied = () => ({ candidates: () => ({ next: () => Promise.reject(new SourceError('denied', 'no')) }) })
  expect(await engineOn(['tea'], denied).search({ q: 'tea' })).toMatchObject({
    total: 0,
    degraded: [{ reason: 'denied' }],
  })
})

test('a row that has gone by the time it is read leaves no gap in the page', async () => {
  const withoutFirst = table => ({ read: ids => table.read(ids.filter(id => id !== 'tea 1')) })
  const answer = await engineOn(['tea 1', 'tea 2', 'tea 3'], withoutFirst).search({ q: 'tea', limit: 2 })
  expect([titles(answer), answer.more]).toEqual([['tea 2', 'tea 3'], []])
})

test('a table that turns out to be stale is opened again', async () => {
  let openings = 0
  const staleAtFirst = () => (openings++ === 0 ? { read: () => Promise.reject(new StaleTable('missing', 'gone')) } : {})
  const answer = await engineOn(['tea'], staleAtFirst).search({ q: 'tea' })
  expect([titles(answer), answer.degraded]).toEqual([['tea'], []])
})
