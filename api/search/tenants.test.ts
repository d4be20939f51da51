// Whatever a caller asks on any endpoint, the answer is the one that a database with only its own rows would give.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'

const WORDS = ['walnut', 'walnuts', 'wallet', 'walrus', 'marble', 'marvel', 'quill', 'quilt', 'zephyr', 'zenith']
const TYPOS = ['walnot', 'wallut', 'marbel', 'quilk', 'zephir', 'zenit walnu', 'note 3', 'where is the marble walrus']
const TENANTS = [1, 2, 3]
const STATES = ['draft', 'live', 'sealed']
const CALLERS = [
  { tenant: [1] },
  { tenant: [2] },
  { tenant: [2, 3] },
  { tenant: [1], state: ['draft', 'live'] },
  { tenant: [] },
]

/** Each caller has a schema with a copy of its rows, and `everyone` has them all. */
const settingsFor = schema => `
  timeout_ms = 30000
  [[sources]]
  category = "notes"
  butler = "app"
  table = "${schema}.notes"
  id = "id"
  title = "title"
  subtitle = "state"
  fields = ["body"]
  filters = ["tenant", "state"]`
const HIDDEN = `
  [[sources]]
  category = "ledger"
  table = "everyone.notes"
  id = "id"
  title = "body"`

const text = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 2 }).map(words => words.join(' '))
const note = fc.record({
  tenant: fc.constantFrom(...TENANTS, null),
  state: fc.constantFrom(...STATES),
  title: text,
  body: text,
})
const request = fc.record({
  caller: fc.nat(CALLERS.length - 1),
  q: fc.oneof(text, fc.constantFrom(...TYPOS), fc.nat(20).map(String)),
  filter: fc.subarray(['tenant:1', 'tenant:2', 'tenant:3', 'state:sealed', 'state:live'], { maxLength: 2 }),
  id: fc.nat(20).map(String),
  change: fc.option(fc.tuple(fc.nat(20), note), { freq: 2 }),
})

async function everyDoor(search, { q, filter, id }, access) {
  const options = { access }
  const answers = await Promise.allSettled([
    ...['literal', 'smart', 'ranked'].flatMap(match => [
      search.search({ q, match, limit: 2 }, options),
      search.search({ q, match, limit: 2, offset: 1, filter }, options),
    ]),
    search.verb({ op: 'search', query: q, effort: 'deep', limit: 100 }, options),
    search.searchMessages(q, {}, options),
    search.preview({ category: 'notes', butler: 'app', id, q }, options),
    search.preview({ category: 'ledger', butler: 'everyone', id }, options),
    search.search({ q, categories: 'ledger' }, options),
  ])
  const shown = answers.map(({ value, reason }) => value ?? reason.message)
  return JSON.parse(JSON.stringify(shown).replace(/"source":"\w+\./g, '"source":"'))
}

test.each(['scanned', 'indexed'])('%s', async how => {
  const db = await createDatabase()
  await db.sql(`CREATE TYPE state AS ENUM (${STATES.map(state => `'${state}'`)}); CREATE SCHEMA everyone;
    CREATE TABLE everyone.notes (id serial PRIMARY KEY, tenant int, state state, title text, body text)`)
  for (const row of fc.sample(note, { seed: 1, numRuns: 20 })) await db.insert('everyone.notes', row)
  for (const [place, { tenant, state = STATES }] of CALLERS.entries()) {
    await db.sql(`CREATE SCHEMA only${place}; CREATE VIEW only${place}.notes AS
      SELECT * FROM everyone.notes WHERE tenant = ANY('{${tenant}}') AND state = ANY('{${state}}')`)
  }
  const shared = startApi({ url: db.url, settings: settingsFor('everyone') + HIDDEN })
  const alone = CALLERS.map((_, place) =>
    startApi({ url: db.url, settings: `max_connections = 2\n${settingsFor(`only${place}`)}` }),
  )
  if (how === 'indexed') await shared.index()

  const seen = []
  for (const asked of fc.sample(request, { seed: 2, numRuns: 30 })) {
    if (asked.change) {
      const [id, { tenant, body }] = asked.change
      await db.sql('UPDATE everyone.notes SET tenant = $2, body = $3 WHERE id = $1', [id, tenant, body])
    }
    // Another caller asks the same first, which fills every cache.
    await everyDoor(shared.search, asked, asked.caller % 2 ? true : { filters: CALLERS.at(asked.caller - 1) })
    const answers = await everyDoor(shared.search, asked, { filters: CALLERS[asked.caller] })
    expect(answers, JSON.stringify(asked)).toEqual(await everyDoor(alone[asked.caller].search, asked, true))
    seen.push(...answers)
  }
  for (const key of ['corrected', 'best', 'fields'])
    expect(
      seen.some(answer => answer[key]),
      key,
    ).toBe(true)

  expect(await shared.search.sources({ access: { filters: CALLERS[3] } })).toEqual({
    categories: [
      {
        name: 'notes',
        label: 'Notes',
        icon: 'file',
        filters: [{ name: 'tenant' }, { name: 'state', values: ['draft', 'live'] }],
      },
    ],
    butlers: ['app'],
  })
})
