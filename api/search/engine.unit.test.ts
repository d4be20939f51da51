// The engine on sources that live in memory, where a test decides what fails and when.
import { expect, test } from 'vitest'
import { SourceError, StaleTable } from '../core/errors.ts'
import { Indexes } from '../index/indexes.ts'
import { SkillsTable } from '../stores/files/skills.ts'
import { QueryParser } from '../text/query.ts'
import { SecretNames } from '../text/secrets.ts'
import { Engine } from './engine.ts'

/** `change` alters its table. */
function engineOn(names, change) {
  const files = {
    list: () => ({ skills: names.map(name => ({ name, text: '', bodyStart: 0 })), problems: [] }),
    folder: 'skills',
  }
  const secrets = new SecretNames()
  const newTable = () => new SkillsTable(files, 'english', secrets, () => {})
  const table = Object.assign(newTable(), change(newTable()))
  const open = async () => [table]
  const source = { category: 'notes', butler: 'general', link: async () => () => undefined, open }
  const inventory = { categories: [{ name: 'notes' }], butlers: ['general'], sources: [source] }
  const logger = { warn() {}, error() {} }
  const indexes = new Indexes({ dir: '', files: 'none', timeoutMs: 60_000, mostBytes: 1e9, logger })
  const settings = { timeoutMs: 60_000, maxInFlight: 8, secrets, parser: new QueryParser(['english']), indexes }
  return new Engine({ offered: async () => inventory, confirmed: () => inventory }, settings, logger)
}

const titles = ({ results }) => results.notes.map(({ title }) => title)

test('a source that fails is named', async () => {
  const denied = () => ({ read: () => Promise.reject(new SourceError('denied', 'no')) })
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
  let reads = 0
  const staleAtFirst = table => ({
    read: ids => (reads++ === 0 ? Promise.reject(new StaleTable('missing', 'gone')) : table.read(ids)),
  })
  const answer = await engineOn(['tea'], staleAtFirst).search({ q: 'tea' })
  expect([titles(answer), answer.degraded]).toEqual([['tea'], []])
})
