import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, highlighted, startApi, startButlers } from '../testing/api.ts'
import { forGroup } from '../testing/clean-up.ts'
import { createDatabase, realServer } from '../testing/database.ts'

const NAMES = [
  'Alice Smith',
  'Bob Jones',
  'João Müller',
  'Łukasz Yılmaz',
  'Zoe Strasse',
  'Андрей Смирнов',
  'Γιώργος Παπαδόπουλος',
]
const SKILL = '---\nname: morning-briefing\n---\nSum up the café’s overnight orders before breakfast.'
const all = ({ results }) => Object.values(results).flat()
const titles = answer => all(answer).map(result => result.title)

describe.each(['plain', 'indexed'])('%s', how => {
  let db, api
  const smart = (q, parameters) => api.find(q, { match: 'smart', ...parameters })
  beforeAll(
    forGroup(async () => {
      db = await createButlersDatabase()
      for (const name of NAMES) {
        const [first_name, last_name] = name.split(' ')
        const { id } = await db.insert('relationship.contacts', { first_name, last_name })
        if (first_name === 'Bob') await db.insert('relationship.notes', { contact_id: id, body: 'our trip to Paris' })
      }
      const prompts = [
        'take vitamin D',
        'vitamin C and diet',
        'labour day',
        'about town',
        'Cafe\u0301 ｆｕｌｌ width',
        'it’s ready',
        'order 12345 for user_name',
        'red green',
        'green red',
        'red and green',
      ]
      for (const [day, prompt] of prompts.entries())
        await db.insert('general.sessions', { prompt, started_at: `2026-01-${day + 10}` })
      await db.insert('health.state', { key: 'bot_token', value: ['zebrafish'] })
      await db.insert('health.state', { key: 'settings', value: { password: 'marmalade', theme: 'midnight' } })
      api = startButlers(db, { files: { 'health/skills/morning-briefing/SKILL.md': SKILL } })
      if (how === 'indexed') await api.index()
    }),
  )

  test.each([
    ['smith alice', 'Alice Smith', ['Alice', 'Smith']],
    ['paris bob', 'Bob Jones', ['Paris']],
    ['joao muller', 'João Müller', ['João', 'Müller']],
    ['yilmaz lukasz', 'Łukasz Yılmaz', ['Łukasz', 'Yılmaz']],
    ['zoë straße', 'Zoe Strasse', ['Zoe', 'Strasse']],
    ['Joa\u0303o', 'João Müller', ['João']],
    ['full café', 'Cafe\u0301 ｆｕｌｌ width', ['Cafe\u0301', 'ｆｕｌｌ']],
    ['ａｌｉｃｅ', 'Alice Smith', ['Alice']],
    ["it's", 'it’s ready', ['it’s']],
    ['γιωργοσ', 'Γιώργος Παπαδόπουλος', ['Γιώργος']],
    ["cafe's briefing", 'morning-briefing', ['café’s']],
  ])('%s finds %s by its words', async (q, title, marked) => {
    expect(all(await smart(q)).map(result => [result.title, result.matchedBy, highlighted(result)])).toEqual([
      [title, 'words', marked],
    ])
    expect((await api.find(q)).total).toBe(0)
  })

  test('words side by side come first, and pages neither repeat nor skip', async () => {
    expect(all(await smart('red green')).map(result => [result.title, result.matchedBy])).toEqual([
      ['red green', 'literal'],
      ['red and green', 'words'],
      ['green red', 'words'],
    ])
    const pages = await Promise.all([0, 1, 2].map(offset => smart('red green', { limit: 1, offset })))
    expect(pages.flatMap(titles)).toEqual(titles(await smart('red green')))
    expect(pages.map(page => page.more.length)).toEqual([1, 1, 0])
  })

  test('text in double quotes stays literal', async () => {
    expect(titles(await smart('"green red"'))).toEqual(['green red'])
    expect(titles(await smart('“and green” red'))).toEqual(['red and green'])
    for (const q of ['"joao" muller', '"alcie"']) expect(titles(await smart(q))).toEqual([])
  })

  test.each([
    ['alcie', 'alice', 'Alice Smith'],
    ['vitmin d', 'vitamin d', 'take vitamin D'],
    ['mornign breifing', 'morning briefing', 'morning-briefing'],
    ['pairs bob', 'paris bob', 'Bob Jones'],
    ['mulelr', 'müller', 'João Müller'],
    ['андерй', 'андрей', 'Андрей Смирнов'],
    ['παπαδοπολος', 'παπαδόπουλος', 'Γιώργος Παπαδόπουλος'],
    ['labourday', 'labour day', 'labour day'],
  ])('%s is corrected to %s', async (q, corrected, title) => {
    const answer = await smart(q)
    expect([answer.corrected, all(answer)[0]]).toMatchObject([corrected, { title, matchedBy: 'typo' }])
  })

  test('a match inside a word does not hold corrections back; one at its start does', async () => {
    expect(all(await smart('abour')).map(result => [result.title, result.matchedBy])).toEqual([
      ['labour day', 'literal'],
      ['about town', 'typo'],
    ])
    expect(await smart('labou')).not.toHaveProperty('corrected')
  })

  test('a correction is named also where its rows were found by the letters inside a word', async () => {
    const answer = await smart('itamin')
    expect([answer.corrected, all(answer)[0]]).toMatchObject(['vitamin', { matchedBy: 'literal' }])
  })

  test.each(['xyznonexistent', '12354', 'user_nmae', 'aliCie', 'zebrafihs', 'zebrafish', 'marmelade'])(
    '%s finds nothing: it is nonsense, a number, an identifier or a secret',
    async q => {
      expect(await smart(q)).toEqual(await api.find('not in any row'))
    },
  )

  test('ranked keeps secrets too, and finds skills', async () => {
    const ranked = q => api.find(q, { match: 'ranked' })
    expect(titles(await ranked('zebrafish or marmalade'))).toEqual([])
    expect(titles(await ranked('which themes are there at midnight'))).toEqual(['settings'])
    expect(all(await ranked('summing up breakfasts')).map(highlighted)).toEqual([['Sum', 'breakfast']])
    expect(titles(await ranked('joao'))).toEqual(['João Müller'])
    expect(titles(await ranked('the'))).toEqual([])
  })

  test("a new row is found by its words at once, and a deleted row's words are never offered", async () => {
    const { id } = await db.insert('relationship.contacts', { first_name: 'Ingeborg', last_name: 'Søndergård' })
    expect(titles(await smart('sondergard ingeborg'))).toEqual(['Ingeborg Søndergård'])
    expect((await smart('ingebrog')).corrected).toBe('ingeborg')
    await db.sql('DELETE FROM relationship.contacts WHERE id = $1', [id])
    expect(await smart('ingebrog')).toEqual(await api.find('not in any row'))
  })

  test('a correction keeps to the categories that are asked for', async () => {
    expect(await smart('alcie', { categories: 'sessions' })).not.toHaveProperty('corrected')
  })
})

const NOTES = '[[sources]]\ncategory = "notes"\ntable = "notes"\nid = "title"\ntitle = "title"'

test('the language of ranked is a setting', async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE notes AS SELECT 'die alten Häuser' AS title`)
  const titles = settings => startApi({ url: db.url, settings }).titles('notes', 'ein altes Haus', { match: 'ranked' })
  expect(await titles(NOTES)).toEqual([])
  expect(await titles(`language = "german"\n${NOTES}`)).toEqual(['die alten Häuser'])
  const unstemmed = startApi({ url: db.url, settings: `language = "klingon"\n${NOTES}` })
  expect(await unstemmed.titles('notes', 'ein altes Haus', { match: 'ranked' })).toEqual([])
  expect(await unstemmed.titles('notes', 'alten Ställe', { match: 'ranked' })).toEqual(['die alten Häuser'])
})

describe.runIf(realServer)('on a real server', () => {
  test('a degraded search is not corrected', async () => {
    const db = await createButlersDatabase()
    await db.insert('relationship.contacts', { first_name: 'Alice' })
    await db.sql('DROP TABLE general.state')
    expect(await startButlers(db).find('alcie', { match: 'smart' })).toMatchObject({
      total: 0,
      degraded: [{ reason: 'missing' }],
    })
  })

  test('a role is offered no correction from rows that it may not see', async () => {
    const db = await createDatabase()
    const { role, url } = await db.createRole()
    await db.sql(`CREATE TABLE notes AS SELECT unnest('{porcupine,flamingo}'::text[]) AS title; GRANT SELECT ON notes TO ${role};
      ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON notes USING (title = 'flamingo')`)
    const api = startApi({ url, settings: `index_url = "${db.url}"\n${NOTES}` })
    const corrections = () =>
      Promise.all(['flamnigo', 'porcupnie'].map(async q => (await api.find(q, { match: 'smart' })).corrected))
    expect(await corrections()).toEqual(['flamingo', undefined])
    expect(await api.index()).toContain('built, 2 rows')
    expect(await corrections()).toEqual(['flamingo', undefined])
  })
})
