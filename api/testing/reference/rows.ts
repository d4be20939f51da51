// The reference works out what a search must answer: row by row, slowly, and with none of the engine's code.
// This is a row as it sees one.
import { camelPartsOf } from '../../text/camel-case.ts'

/** Wraps a function of one text, so that it is worked out once for each. */
export function remembered(workOut) {
  const known = new Map()
  return text => (known.has(text) ? known : known.set(text, workOut(text))).get(text)
}

/** Letter by letter. A final sigma equals any other, and a no-break space a plain one. */
export const lower = remembered(text =>
  [...text]
    .map(letter => [...letter.toLowerCase()][0])
    .join('')
    .replaceAll('ς', 'σ')
    .replace(/[\u00A0\u2007\u202F]/g, ' '),
)

/** The parts of a camelCase word are words too. */
export const partsOf = texts => texts.flatMap(text => camelPartsOf(text ?? '').map(part => part.text))

/**
 * `at` is in milliseconds, or null. `body` lists the texts of its fields, paths and children, and `json` its JSON as
 * PostgreSQL prints it. A row is prose if its title is running text, as a session's is, and so nobody's name.
 */
export function referenceRow({ id, at, title, body = [], json = [], tags = [], isProse = false }) {
  const texts = list => list.filter(Boolean).map(lower)
  const unescaped = printed => printed?.replace(/\\(?:u[\da-f]{4}|.)/g, escape => JSON.parse(`"${escape}"`))
  // A list is one field, in which no match runs from one item into the next.
  const fields = texts([...body, ...json.map(unescaped), tags.join('\x1E')])
  const name = lower(title ?? '')
  const parts = partsOf([title, ...body, ...json.map(unescaped), ...tags])
  const titles = [name, ...partsOf([title])]
  const all = [name, ...fields, ...parts]
  return { id: String(id), at, isProse, title: name, titles, fields, parts, texts: all, printed: texts(json) }
}

/** The rows to which `rankOf` gives a rank: the lowest first, then the newest, then by id. */
export function inOrder(rows, rankOf) {
  return rows
    .map(row => ({ row, rank: rankOf(row) }))
    .filter(({ rank }) => rank !== undefined)
    .sort((a, b) => a.rank - b.rank || (b.row.at ?? -Infinity) - (a.row.at ?? -Infinity) || a.row.id - b.row.id)
    .map(({ row }) => row)
}
