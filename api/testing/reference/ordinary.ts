// Seeded rows and queries made of ordinary text.
import fc from 'fast-check'

export const SYNONYMS = [
  ['sofa', 'couch'],
  ['nyc', 'new york'],
]

/** Each line holds words that find each other, or nearly do. */
const FAMILIES = [
  'walnut|Walnuts|WALNUT|nut|wal',
  'sofa|Sofas|couch|sofabed',
  'tea|team|steam|teas|Tea',
  'battery|batteries|batter',
  'child|children',
  'deploy|deployed|deployment|redeploy',
  'the|of|a|is',
  'New York|NYC|york|new',
  'João|joao|Joa\u0303o|ｊｏａｏ',
  'Müller|mueller|Muller',
  'Straße|strasse|café|cafe',
  'Wi-Fi|wifi|wi fi',
  "O'Brien|O’Brien|obrien|Brien's",
  'KX-4410|kx4410|KX 4410|4410',
  '(202) 555-0143|2025550143|+1 202 555 0143|555-0143',
  '12|#12|7|12.50|1250|٤٢|42',
  'C#|csharp|C++|C',
  'ann@example.org|example.org|Ann',
  'Москва|москве|moskva|ΟΔΟΣ|οδός',
  'greenTeaPot|green tea pot|pot|and|&|J.T.|J. T.',
  '$1,249.50|1249.5|INV-482|INV-00482|24/03/2026|2026-03-24|mailto:ann@example.org|www.example.org/',
  '東京大学|大学|東京|テレビ|てれび|검색',
  'علي|علی|किताब',
  'rm -rf|rm|100%|a_b|"oak"|C:\\oak',
  '🎉|👍🏽|🎉party|party',
].map(line => line.split('|'))

const DAY_MS = 86_400_000
export const MIDDLE_DAY = new Date(Date.UTC(2025, 0, 6))

// The first families come up most often, so that rows have several of a query's words.
const family = fc.oneof(
  fc.constantFrom(...FAMILIES.slice(0, 3)),
  fc.constantFrom(...FAMILIES),
  fc.constantFrom(...FAMILIES),
)
const word = family.chain(words => fc.constantFrom(...words))
const gap = fc.constantFrom(' ', ' ', ' ', ' ', ' ', ' ', ', ', '. ', '\n', ' – ', '/', '\u00A0')
const orNull = value => fc.option(value, { freq: 6 })

export const textOf = maxLength =>
  fc.array(fc.tuple(gap, word), { minLength: 1, maxLength, size: 'max' }).map(pairs => pairs.flat().slice(1).join(''))

export const ordinaryRow = fc.record(
  {
    tenant: fc.constantFrom(1, 1, 2, 2, 3, null),
    maker: orNull(fc.nat(3)),
    title: orNull(textOf(3)),
    // Some have a word more often than BM25 counts it.
    body: orNull(
      fc.oneof(
        textOf(2),
        textOf(12),
        textOf(12),
        fc.tuple(word, fc.nat(14)).map(([own, times]) => `${own} `.repeat(times)),
      ),
    ),
    data: fc.oneof(fc.constant(null), fc.record({ label: textOf(2), sizes: fc.array(fc.nat(50), { maxLength: 2 }) })),
    tags: fc.array(word, { maxLength: 2 }),
    notes: fc.array(textOf(4), { maxLength: 2 }),
    // Few enough days that times tie.
    at: orNull(fc.integer({ min: -5, max: 5 }).map(day => new Date(MIDDLE_DAY.getTime() + day * DAY_MS))),
  },
  { noNullPrototype: true },
)

export function withSwap(text, at) {
  return text.slice(0, at) + text[at + 1] + text[at] + text.slice(at + 2)
}

/** Words, typos, ids, and the rows' own text: whole, reversed, quoted and cut. */
export function ordinaryQuery(rows) {
  const own = fc.constantFrom(
    ...rows.flatMap(row => [row.title, row.title, row.data?.label, ...row.notes]).filter(Boolean),
  )
  const typo = fc.constantFrom('walnut', 'battery', 'deployment', 'children', 'москва').map(meant => withSwap(meant, 2))
  const joined = (...parts) => fc.tuple(...parts).map(texts => texts.join(' '))
  const unwanted = word.map(text => `-${text}`)
  const quoted = fc.oneof(own, word).map(text => `"${text}"`)
  return fc
    .oneof(
      word,
      word,
      joined(word, word),
      joined(word, unwanted),
      fc.oneof(quoted, joined(quoted, word)),
      fc.oneof(typo, joined(typo, word)),
      fc.tuple(fc.constantFrom('', '#'), fc.nat(50)).map(parts => parts.join('')),
      own,
      own.map(text => text.split(' ').reverse().join(' ')),
      fc
        .tuple(own, fc.nat(2), fc.integer({ min: 3, max: 12 }))
        .map(([text, from, to]) => [...text].slice(from, to).join('')),
    )
    .map(text => text.trim())
    .filter(Boolean)
}
