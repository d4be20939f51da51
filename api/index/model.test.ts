// Whatever happens to a database and to its index, a search answers as the reference does.
import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { sample } from '../testing/awkward.ts'
import { connect, createDatabase, realServer } from '../testing/database.ts'
import { butlerFiles, createFolder } from '../testing/files.ts'
import { read, settingsFor, store, TABLES } from '../testing/reference/application.ts'
import { referenceFor } from '../testing/reference/expect.ts'
import { MIDDLE_DAY, ordinaryQuery, ordinaryRow, SYNONYMS, withSwap } from '../testing/reference/ordinary.ts'

const CASES = [
  { relation: 'things', hasFiles: true, seed: 1 },
  { relation: 'things', hasFiles: false, seed: 2 },
  { relation: 'things_view', hasFiles: true, seed: 3 },
  { relation: 'things_view', hasFiles: false, seed: 4 },
]
const FIRST_ROWS = 50
/** No other row has these, or anything like them. */
const NEW_WORDS = ['harpsichord', 'quarantine', 'lighthouse']

const { expectSearch, expectTotals } = referenceFor(SYNONYMS)

/** A database and an API on it, with all that can happen to them. Each happening takes a random number. */
async function startModel({ relation, hasFiles }, rows) {
  const db = await createDatabase()
  const late = await connect(db.url)
  const options = { url: db.url, configDir: createFolder(butlerFiles(['general'])), settings: settingsFor(relation) }
  const start = indexDir => startApi({ ...options, indexDir, index: hasFiles })
  await db.sql(TABLES)
  await store(db.client, rows.splice(0, FIRST_ROWS))
  const model = { db, api: start() }
  if (hasFiles) await model.api.index()

  let isOpen = false
  const endLate = async how => {
    if (isOpen) await late.query(how)
    isOpen = false
  }
  const restart = async meanwhile => {
    await model.api.search.close()
    await meanwhile()
    model.api = start(model.api.indexDir)
  }
  const someFiles = n =>
    readdirSync(model.api.indexDir, { recursive: true, withFileTypes: true })
      .flatMap(entry => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
      .slice(n % 3)
  const some = n => `id % 7 = ${n % 7}`
  const insert = () => store(db.client, rows.splice(0, 3))

  model.everyday = {
    insert,
    async update(n) {
      const { title, body, at } = rows.shift()
      await db.sql(`UPDATE things SET title = $1, body = $2, at = $3 WHERE ${some(n)}`, [title, body, at])
      await db.sql(`UPDATE general.sessions SET prompt = $1, result = $2 WHERE ${some(n)}`, [title, body])
      await db.sql(`UPDATE dashboard_messages SET content = $1 WHERE length(content) % 7 = ${n % 7}`, [title ?? ''])
    },
    // The text only grows, and the time moves to either end or in between.
    touch: n =>
      db.sql(`UPDATE things SET body = body || ' tea', at = to_timestamp(${(n % 4) * 8.68e8 + n}) WHERE ${some(n)};
        UPDATE general.sessions SET started_at = to_timestamp(${(n % 4) * 8.68e8 + n}) WHERE ${some(n)}`),
    delete: n =>
      db.sql(`DELETE FROM things WHERE ${some(n)}; DELETE FROM general.sessions WHERE ${some(n)};
        DELETE FROM dashboard_messages WHERE length(content) % 7 = ${n % 7}`),
    changeChildren: n =>
      db.sql(`UPDATE notes SET thing = thing + 1 WHERE thing % 7 = ${n % 7};
        UPDATE notes SET note = note || ' sofa' WHERE thing % 5 = ${n % 5}; DELETE FROM notes WHERE thing % 11 = ${n % 11}`),
    renameParent: n => db.sql(`UPDATE makers SET name = $1 WHERE id = ${n % 4}`, [rows.shift().title]),
    move: n => db.sql(`UPDATE things SET tenant = ${1 + (n % 3)}, maker = ${n % 4} WHERE ${some(n)}`),
    async beginLate() {
      await late.query(isOpen ? 'SAVEPOINT inner_work' : 'BEGIN')
      isOpen = true
      await store(late, rows.splice(0, 3))
    },
    commitLate: () => endLate('COMMIT'),
  }
  model.rare = {
    rollBackLate: () => endLate('ROLLBACK'),
    async truncate(n) {
      await endLate('COMMIT')
      await db.sql(`TRUNCATE ${['notes', 'things', 'general.sessions'][n % 3]}`)
      await store(db.client, rows.splice(0, FIRST_ROWS / 2))
    },
    async migrate() {
      await endLate('COMMIT')
      const renames = ['title TO spare', 'body TO title', 'spare TO body']
      await db.sql(renames.map(rename => `ALTER TABLE ${relation} RENAME ${rename}`).join(';'))
    },
    restart: () => restart(insert),
    ...(hasFiles && {
      damage: n => restart(() => someFiles(n).forEach(path => writeFileSync(path, 'damaged'.repeat(1000)))),
      lose: n => someFiles(n).forEach(path => rmSync(path, { force: true })),
    }),
  }
  return model
}

/** The first search after a commit corrects a typo to the new word, and only for those who may see it. */
async function expectNewWordAsCorrection({ db, api }, word, id) {
  const typo = withSwap(word, 4)
  const correct = async tenant => {
    const access = tenant ? { filters: { tenant } } : true
    const { corrected, results } = await api.search.search(
      { q: typo, match: 'smart', categories: 'things' },
      { access },
    )
    return [corrected, ...results.things.map(result => `${result.matchedBy} ${result.id}`)]
  }
  await db.insert('things', { id, tenant: 1, body: `the ${word}` })
  expect(await correct()).toEqual([word, `typo ${id}`])
  expect(await correct(2)).toEqual([undefined])
  // That another tenant has the very typo, and often, must not make it a word.
  await db.insert('things', { id: id + 1, tenant: 2, body: `${typo} `.repeat(50) })
  expect(await correct(1)).toEqual([word, `typo ${id}`])
}

/** Random tenants write much alike. Here another tenant's rows would make a rare word common, and a long text short. */
async function expectOwnStatistics({ db, api }, relation) {
  const own = ['heron', 'egret', 'egret', 'egret', 'plover', `plover plover plover${' sand'.repeat(60)}`]
  const others = Array(20).fill(`heron${' sand'.repeat(500)}`)
  const rows = [...own, ...others].map((body, at) => ({ id: 2000 + at, tenant: at < own.length ? 1 : 2, body }))
  await store(db.client, rows)
  const { things } = await read(db, relation)
  const ofTenant = { things: things.filter(({ tenant }) => tenant === 1) }
  for (const q of ['heron egret', 'plover']) {
    const request = { q, match: 'ranked', limit: 100 }
    const ofAll = await expectSearch(api, { things }, request)
    const ofOne = await expectSearch(api, ofTenant, request, { filters: { tenant: 1 } })
    expect(ofOne.results.things[0].id, q).not.toBe(ofAll.results.things[0].id)
  }
}

test.runIf(realServer).each(CASES)(
  '$relation, with files: $hasFiles',
  async ({ seed, ...setup }) => {
    const rows = sample(ordinaryRow, 200, seed).map((row, id) => ({ ...row, id }))
    const request = fc.record({
      q: ordinaryQuery(rows.slice(0, FIRST_ROWS)),
      limit: fc.constantFrom(3, 10, 100),
      offset: fc.constantFrom(0, 0, 0, 2, 5),
      after: fc.constantFrom(undefined, undefined, undefined, MIDDLE_DAY),
    })
    const model = await startModel(setup, rows)
    const happenings = { ...model.everyday, ...model.rare }
    const all = [...Object.keys(happenings), ...Object.keys(model.everyday)]
    const [names] = sample(fc.shuffledSubarray(all, { minLength: all.length }), 1, seed)
    const steps = sample(
      fc.tuple(fc.nat(1000), request, request, fc.constantFrom([1], [2], [1, 3])),
      names.length,
      seed,
    )
    const newWords = [...NEW_WORDS]
    const seen = new Set()

    for (const [place, [n, ofAnyone, ofTenant, tenants]] of steps.entries()) {
      await happenings[names[place]](n)
      if (place % 8 === 4) await expectNewWordAsCorrection(model, newWords.shift(), 1000 + 2 * place)
      const { things, sessions, messages } = await read(model.db, setup.relation)
      const own = { things: things.filter(({ tenant }) => tenants.includes(tenant)) }
      const searches = ['literal', 'smart', 'ranked'].flatMap(match => [
        expectSearch(model.api, { things, sessions }, { ...ofAnyone, match }),
        expectSearch(model.api, own, { ...ofTenant, match }, { filters: { tenant: tenants } }),
      ])
      const totals = ['literal', 'smart'].map(match => expectTotals(model.api, messages, ofAnyone.q, match))
      const [answers, counts] = await Promise.all([Promise.all(searches), Promise.all(totals)]).catch(error => {
        error.message = `After ${names.slice(0, place + 1).join(', ')}: ${error.message}`
        throw error
      })
      for (const { matchedBy } of answers.flatMap(answer => answer.results.things)) seen.add(matchedBy)
      if (counts.some(Boolean)) seen.add('messages')
    }
    await expectOwnStatistics(model, setup.relation)
    expect([...seen]).toEqual(expect.arrayContaining(['literal', 'words', 'ranked', 'messages']))
  },
  120_000,
)
