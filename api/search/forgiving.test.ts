// What people type for a row that is written otherwise. All names and numbers are made up.
import { beforeAll, describe, expect, test } from 'vitest'
import { highlighted, startApi } from '../testing/api.ts'
import { forGroup } from '../testing/clean-up.ts'
import { createDatabase } from '../testing/database.ts'

/** A row's text, what finds it, and what is marked then. */
const SPELLINGS = [
  ['part TR-9035-B in stock', 'tr9035b', 'TR-9035-B'],
  ['serial QZ7781', 'qz-7781', 'QZ7781'],
  ['serial MV6620', 'mv 6620', 'MV6620'],
  ['model LP 3190', 'lp3190', 'LP 3190'],
  ['invoice 2024/00871', '202400871', '2024/00871'],
  ['ticket 58213 is open', '#58213', '58213'],
  ['pay to DE44 5001 0517 5407 3249 31', 'DE44500105175407324931', 'DE44 5001 0517 5407 3249 31'],
  ['call (415) 555-0188 today', '4155550188', '(415) 555-0188'],
  ['call 3125550117 today', '312.555.0117', '3125550117'],
  ['call 646-555-0129 today', '+1 646 555 0129', '646-555-0129'],
  ['ring +44 20 7946 0321', '020 7946 0321', '20 7946 0321'],
  ['ring 0161 496 0754', '+44 161 496 0754', '0161 496 0754'],
  ['Telefon 0221-0644399', '0221.0644399', '0221-0644399'],
  ['a sturdy T-shirt', 'tshirt', 'T-shirt'],
  ['the checkout page', 'check-out', 'checkout'],
  ['an ice cream van', 'ice-cream', 'ice cream'],
  ['ask O’Donnell', 'odonnell', 'O’Donnell'],
  ['ask DAngelo', "d'angelo", 'DAngelo'],
  ['a heron, standing', '(heron)?', 'heron'],
  ['one lantern', 'lanterns', 'lantern'],
  ['spare batteries', 'battery', 'batteries'],
  ['a bread knife', 'knives', 'knife'],
  ['Frau Grünewald', 'gruenewald', 'Grünewald'],
  ['Herr Schroeder', 'schröder', 'Schroeder'],
  ['نامه به علی کریمی', 'علي كريمي', 'علی', 'کریمی'],
  ['رقم الطلب ٧٣٩٤', '7394', '٧٣٩٤'],
  ['إبراهيم', 'ابراهيم', 'إبراهيم'],
  ['新しいテレビ', 'てれび', 'テレビ'],
  ['りんごの木', 'リンゴ', 'りんご'],
  ['from Rosalind', '\u200Frosalind\u200E', 'Rosalind'],
  ['from Bar\u200Ethold', 'barthold', 'Bar\u200Ethold'],
  ['上海的图书馆很大', '图书馆上海', '上海', '图书馆'],
  ['โรงเรียนอยู่ใกล้ตลาด', 'ตลาดโรงเรียน', 'โรงเรียน', 'ตลาด'],
  ['written in F# today', 'fsharp', 'F#'],
]

const ORDERS = [
  ['Eva Lund', 'eva', ['Evan Roe', 'Geneva Hall']],
  ['Renée Falk', 'renee', ['Reneeta Oak']],
  ['Sam Pike', 'sam@mail.test', ['Isam Reed']],
  ['Copper Kettle', 'copper kettle', ['Copper Kettle Stand', 'Kettle of copper', 'Teapot']],
  ['Notes on C#', 'c#', []],
  ['Notes on C++', 'c++', []],
]
const ORDER_BODIES = {
  'Sam Pike': 'sam@mail.test',
  'Isam Reed': 'isam@mail.test',
  'Teapot': 'goes with the copper kettle',
}

const FURNITURE = [
  'Snap-fit cot',
  'Tall bunk',
  'Oak wardrobe',
  'Pine wardrobe',
  'Oak bench',
  'Green settee',
  'Velvet divan',
  'How to rm -rf safely',
]
const UUID = '7b0c5a1e-93d4-4f6b-8a27-c15e0d9f4b32'

const source = (category, more = '') =>
  `[[sources]]\ncategory = "${category}"\ntable = "${category}"\nid = "id"\ntitle = "title"\nfields = ["body"]\ntime = "at"\n${more}\n`
const SETTINGS = `timeout_ms = 30000\nsynonyms = [["settee", "divan"], ["sf", "san francisco"]]
${['mentions', 'spellings', 'people', 'furniture'].map(name => source(name)).join('')}
${source('devices', 'meta = ["note"]')}
${source('moebel', 'language = "german"')}`

describe.each(['plain', 'indexed'])('%s', how => {
  let api
  const smart = (q, parameters) => api.find(q, { match: 'smart', ...parameters })
  const titles = (category, q, match = 'smart') => api.titles(category, q, { match, limit: 20 })
  beforeAll(
    forGroup(async () => {
      const db = await createDatabase()
      const fill = async (table, rows, idType = 'int') => {
        await db.sql(`CREATE TABLE ${table} (id ${idType} PRIMARY KEY, title text, body text, at timestamptz)`)
        // Later rows are newer, so the order by time alone is the wrong one.
        for (const [place, [title, body, id = place + 1]] of rows.entries()) {
          await db.insert(table, { id, title, body, at: new Date(Date.UTC(2026, 0, place + 1)) })
        }
      }
      await fill(
        'spellings',
        SPELLINGS.map(([text], place) => [`Row ${String.fromCodePoint(0x2460 + place)}`, text, place + 900]),
      )
      await fill(
        'people',
        ORDERS.flatMap(([first, , rest]) => [first, ...rest]).map(title => [title, ORDER_BODIES[title]]),
      )
      await fill('furniture', [...FURNITURE.map(title => [title]), ['Stool', 'made in San Francisco', 61207]])
      await fill('devices', [['Router', 'owner: marguerite.voss@mail.test, price 12.50', UUID]], 'uuid')
      await db.sql(`ALTER TABLE devices ADD note text;
        INSERT INTO devices VALUES (gen_random_uuid(), 'Speaker', 'for the 🎈 gala', now(), NULL), (gen_random_uuid(), 'Lamp', 'gala', now(), '🎈')`)
      await fill('moebel', [['Zwei alte Schränke'], ['Ein Tisch']])
      await fill('mentions', [
        ['Lunch with Eva Lund', 'about 61207'],
        ['Parcel is late', UUID],
        ['Grains/Cereals'],
        ['Marlen Quist'],
        ...['Marlon', 'Marten', 'Marley', 'Marlin', 'Marlee', 'Maren', 'Marlena'].map(name => [`${name} `.repeat(9)]),
        ['Hints', 'address '.repeat(60)],
        ['Notizen', 'im Adressbuch'],
        ['Stove', 'a fuel gauge'],
        ['Jubilee', 'bring 🎂 and 🎉'],
        ['Jubilee hall'],
        ['Diary', `${'feel '.repeat(4)}the gauge`],
      ])
      api = startApi({ url: db.url, settings: SETTINGS })
      if (how === 'indexed') await api.index()
    }),
  )

  test.each(SPELLINGS)('“%s” is found by “%s”', async (text, q, ...marked) => {
    const [found] = await api.results('spellings', q, { match: 'smart' })
    expect([found?.excerpt, found && highlighted(found)]).toEqual([text, marked])
    // There, each word is marked by itself.
    const [ranked] = await api.results('spellings', q, { match: 'ranked' })
    expect(ranked?.excerpt).toBe(text)
    expect(highlighted(ranked).map(mark => marked.join(' ').includes(mark))).toSatisfy(
      areRight => areRight.length > 0 && !areRight.includes(false),
    )
  })

  test('literal takes no other spelling', async () => {
    for (const q of ['tr9035b', '4155550188', 'tshirt', 'lanterns', 'gruenewald', 'てれび', UUID.replaceAll('-', '')]) {
      expect([q, (await api.find(q)).total]).toEqual([q, 0])
    }
  })

  test.each(['58214', '4155550189', 'qz-7782', '1250', '61270', 'marguerite.voss2@mail.test', 'flimber quozzle wugs'])(
    '%s finds nothing',
    async q => {
      const answer = await smart(q)
      expect([answer.total, answer.best, answer.corrected]).toEqual([0, undefined, undefined])
    },
  )

  test.each([
    ['61207', 'Stool'],
    ['#61207', 'Stool'],
    [UUID, 'Router'],
    [UUID.replaceAll('-', '').toUpperCase(), 'Router'],
    ['eva lund', 'Eva Lund'],
    ['lund eva', 'Eva Lund'],
    ['eva lnud', 'Eva Lund'],
    ['marguerite.vos@mail.test', 'Router'],
    ['marguerite.voss@mial.test', 'Router'],
    ['granis/cereals', 'Grains/Cereals'],
    ['marlxn quist', 'Marlen Quist'],
  ])('the best result for %s is %s, whatever its category', async (q, title) => {
    const { best, results } = await smart(q)
    expect(best?.title).toBe(title)
    expect(results[best.category]).toContainEqual(best)
  })

  test('only the first page of smart and ranked has a best result', async () => {
    expect((await api.find('eva', { match: 'ranked' })).best).toBeDefined()
    expect(await api.find('eva')).not.toHaveProperty('best')
    expect(await smart('eva', { offset: 1 })).not.toHaveProperty('best')
  })

  test.each(ORDERS)('%s comes first for %s', async (first, q, rest) => {
    expect(await titles('people', q)).toEqual([first, ...rest])
  })

  test('a sentence finds the rows with its telling words, when no row has all', async () => {
    for (const q of ['where is the oak wardrobe', 'oak wardrobe purple']) {
      expect((await smart(q)).best).toMatchObject({ title: 'Oak wardrobe', matchedBy: 'ranked' })
    }
    expect(await titles('furniture', '"oak wardrobe" purple')).toEqual([])
  })

  test.each(['smart', 'ranked'])('-word leaves rows out in %s, but for those that have it as typed', async match => {
    expect(await titles('furniture', 'wardrobe -pine', match)).toEqual(['Oak wardrobe'])
    expect(await titles('furniture', 'rm -rf', match)).toEqual(['How to rm -rf safely'])
    expect(await titles('furniture', '-rf', match)).toEqual(['How to rm -rf safely'])
  })

  test.each(['smart', 'ranked'])('synonyms find each other in %s, below what was typed', async match => {
    expect(await titles('furniture', 'settee', match)).toEqual(['Green settee', 'Velvet divan'])
    expect(await titles('furniture', 'divan', match)).toEqual(['Velvet divan', 'Green settee'])
    expect(await titles('furniture', 'stool sf', match)).toEqual(['Stool'])
  })

  test('a word with a hyphen counts for no more in ranked than its parts', async () => {
    expect(await titles('furniture', 'snap-fit tall bunk', 'ranked')).toEqual(['Tall bunk', 'Snap-fit cot'])
  })

  test("a source's language decides which forms are one word", async () => {
    expect(await titles('moebel', 'tische')).toEqual(['Ein Tisch'])
    expect(await titles('moebel', 'alter schrank')).toEqual(['Zwei alte Schränke'])
  })

  test('of two corrections, the one whose words a row has side by side comes first', async () => {
    expect(await smart('fiel')).toMatchObject({ corrected: 'feel' })
    expect(await smart('fiel gauge')).toMatchObject({
      corrected: 'fuel gauge',
      best: { title: 'Stove' },
      results: { mentions: [{ title: 'Stove' }, { title: 'Diary' }] },
    })
  })

  test.each(['🎉 jubilee', '🎉 🎂'])('a symbol in %s is a word that a row must have', async q => {
    expect(await titles('mentions', q)).toEqual(['Jubilee'])
  })

  test('a field counts as the name that was typed only if it has all of the words itself', async () => {
    expect(await titles('devices', '🎈 gala')).toEqual(['Speaker', 'Lamp'])
  })

  test('a typo that happens to start a rare word is corrected too', async () => {
    const { results, corrected } = await smart('adress')
    expect([corrected, results.mentions.map(({ title }) => title)]).toEqual(['address', ['Notizen', 'Hints']])
    expect(await smart('adressbuch')).not.toHaveProperty('corrected')
  })
})
