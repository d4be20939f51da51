// The other endpoints read a query as the main search does.
import { beforeAll, describe, expect, test } from 'vitest'
import { createButlersDatabase, startButlers } from '../testing/api.ts'
import { forGroup } from '../testing/clean-up.ts'

const PROMPTS = ['order a settee', 'return the divan', 'the pine settee', 'ring (415) 555-0188', 'Frau Grünewald']
const SKILL = '---\nname: pairing\n---\nPairs the TR-9035 over Wi-Fi.'

describe.each(['plain', 'indexed'])('%s', how => {
  let api
  const messages = async (q, match) =>
    (await api.search.searchMessages(q, { match })).results.map(({ matchedText, context }) => [matchedText, context])
  beforeAll(
    forGroup(async () => {
      const db = await createButlersDatabase()
      for (const prompt of PROMPTS) await db.insert('general.sessions', { prompt })
      api = startButlers(db, {
        settings: 'timeout_ms = 30000\nsynonyms = [["settee", "divan"]]',
        files: { 'health/skills/pairing/SKILL.md': SKILL },
      })
      if (how === 'indexed') await api.index()
    }),
  )

  test.each(['smart', 'ranked'])('conversations, with %s', async match => {
    expect(await messages('4155550188', match)).toEqual([['(415) 555-0188', 'ring (415) 555-0188']])
    expect(await messages('gruenewald', match)).toEqual([['Grünewald', 'Frau Grünewald']])
    expect((await messages('divan -pine', match)).map(([text]) => text).sort()).toEqual(['divan', 'settee'])
    expect((await messages('divan', match)).map(([text]) => text)).toEqual(['divan', 'settee', 'settee'])
  })

  test('conversations fall back to no sentence search', async () => {
    expect(await messages('where is the pine settee', 'smart')).toEqual([])
  })

  test('the verb', async () => {
    const count = async query => (await api.verb({ query })).body.result.count
    expect(await Promise.all(['415.555.0188', 'gruenewald', 'divan', 'divan -pine'].map(count))).toEqual([1, 1, 3, 2])
  })

  test('skills', async () => {
    expect(await api.titles('skills', 'wifi tr9035', { match: 'smart' })).toEqual(['pairing'])
  })
})
