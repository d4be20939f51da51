// What every source must do, whatever its description.
import { beforeAll, describe, expect, test } from 'vitest'
import { diagnose } from '../installation/diagnose.ts'
import { highlighted } from '../testing/api.ts'
import { forGroup } from '../testing/clean-up.ts'
import { DESCRIPTIONS, startDescription } from '../testing/descriptions.ts'

const AWKWARD = ['100%', 'a_b', 'C:\\temp\\', 'say "hi"', "it's", '검색', 'Африка', '😀']

const CASES = DESCRIPTIONS.flatMap(description => ['plain', 'indexed'].map(how => ({ ...description, how })))

describe.each(CASES)('$name, $how', description => {
  const { category, name, how, hasNoTime } = description
  let source
  beforeAll(
    forGroup(async () => {
      source = await startDescription(description)
      for (const [index, title] of ['Tea', 'green tea', 'steam', 'older', 'newer'].entries()) {
        await source.add(title, 'a pot of TEA', index + 1)
      }
      await source.add('awkward', `${'far '.repeat(500)}${AWKWARD.join(' and ')}${' off'.repeat(500)}`)
      if (how === 'indexed') await source.api.index()
      await source.add('decoy', '100 axb C:temp say hi its')
    }),
  )

  test('has an index, which `index` keeps in files', async () => {
    const [{ sources }] = (await diagnose(source.api.search.installation)).databases
    const states = sources
      .filter(found => found.category === category)
      .flatMap(({ indexes }) => indexes.map(({ state }) => state))
    const expected = how === 'indexed' ? 'in files' : 'in memory'
    expect([...new Set(states)]).toEqual(name === 'skill files' ? [] : [expected])
  })

  test('orders by rank, then newest first', async () => {
    const byTitle = category === 'sessions' ? ['steam', 'green tea', 'Tea'] : ['Tea', 'green tea', 'steam']
    expect(await source.titles('tea')).toEqual([...byTitle, 'newer', 'older'])
  })

  test('gives a result its time, highlights and excerpt', async () => {
    expect(await source.results('ewe')).toMatchObject([
      {
        title: 'newer',
        category,
        time: hasNoTime ? null : '2026-01-05T00:00:00.000Z',
        highlights: { title: [[1, 4]] },
      },
    ])
    expect((await source.results('pot of tea')).map(highlighted)).toEqual(Array(5).fill(['pot of TEA']))
  })

  test('matches awkward text literally', async () => {
    for (const text of AWKWARD) {
      const results = await source.results(text.toUpperCase())
      expect(results.map(result => [result.title, highlighted(result)])).toEqual([['awkward', [text]]])
      expect(results[0].snippet.length).toBeLessThanOrEqual(200)
    }
  })

  test('pages, and says when there is more', async () => {
    const pages = await Promise.all(
      [0, 2, 4].map(offset => source.api.find('tea', { categories: category, limit: 2, offset })),
    )
    expect(pages.flatMap(page => page.results[category])).toEqual(await source.results('tea'))
    expect(pages.map(page => page.more)).toEqual([[category], [category], []])
  })

  test('keeps to after and before', async () => {
    expect(await source.titles('tea', { after: '2026-01-03', before: '2026-01-05' })).toEqual(
      hasNoTime ? [] : ['steam', 'older'],
    )
  })

  test('smart finds words in any order and field, folded, and corrects typos', async () => {
    await source.add('Łukasz Müller', 'went to São Paulo, hiking')
    const smart = q => source.api.find(q, { categories: category, match: 'smart' })
    expect((await smart('sao MULLER')).results[category]).toMatchObject([
      { title: 'Łukasz Müller', matchedBy: 'words', highlights: { title: [[7, 13]] } },
    ])
    expect(
      (await smart('hiking lukasz sao')).results[category].map(result =>
        highlighted(result).filter(word => word !== 'Łukasz'),
      ),
    ).toEqual([['São', 'hiking']])
    expect(await smart('awkwrad')).toMatchObject({
      corrected: 'awkward',
      results: { [category]: [{ matchedBy: 'typo' }] },
    })
  })

  test('ranked finds stems, the best row first', async () => {
    await source.add('Walks', 'walking along rivers, and a river walk')
    await source.add('Maps', 'a river, a road, a town and its station')
    const results = await source.results('where do they walk by the river?', { match: 'ranked' })
    expect(results.map(({ title, matchedBy }) => [title, matchedBy])).toEqual([
      ['Walks', 'ranked'],
      ['Maps', 'ranked'],
    ])
    expect(highlighted(results[0])).toEqual(expect.arrayContaining(['walking', 'rivers']))
  })

  test('previews a result', async () => {
    const [{ id, butler, time }] = await source.results('newer')
    const { body } = await source.api.get(
      `/api/search/preview?${new URLSearchParams({ category, butler, id, q: 'tea' })}`,
    )
    expect(body).toMatchObject({ title: 'newer', time, text: expect.stringContaining('a pot of TEA') })
    expect(body.highlights.text.map(range => body.text.slice(...range))).toEqual(['TEA'])
  })

  test('finds a row as soon as it is committed', async () => {
    expect(await source.titles('brand new')).toEqual([])
    await source.add('fresh', 'brand new')
    expect(await source.titles('brand new')).toEqual(['fresh'])
  })
})
