// How people type a record that they know, and which other records would then be equally right.
import type { Random } from '../random.ts'
import type { SearchedRecord } from './records.ts'

export interface Typed {
  query: string
  isRight(found: SearchedRecord): boolean
}

/** Gives undefined for a record that cannot be typed in this way. */
type Typist = (record: SearchedRecord, random: Random) => Typed | undefined

const KEYBOARD_ROWS = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm']
const PHONE = /^[+(]?\d[\d ().-]{5,}\d$/
const PHONE_COLUMN = /phone|fax|mobile/i

export const TYPISTS: Record<string, Typist> = {
  'its name': ({ title }) => ({ query: title.toLowerCase(), isRight: found => plain(found.title) === plain(title) }),

  'a prefix'({ title }, random) {
    const query = title.slice(0, Math.max(Math.ceil(title.length * (0.5 + 0.4 * random.next())), 4)).trim()
    if (query === title) return undefined
    return { query: query.toLowerCase(), isRight: found => plain(found.title).startsWith(plain(query)) }
  },

  'two words out of order'({ title }, random) {
    const words = [...new Set(title.toLowerCase().match(/[\p{L}\p{M}]{3,}/gu))]
    if (words.length < 2) return undefined
    const first = Math.floor(random.next() * (words.length - 1))
    const pair = [random.pick(words.slice(first + 1)), words[first] ?? '']
    const isRight = (found: SearchedRecord): boolean =>
      pair.every(word => ` ${plain(found.title)} `.includes(` ${plain(word)} `))
    return { query: pair.join(' '), isRight }
  },

  'a slip'({ title }, random) {
    const words = [...title.toLowerCase().matchAll(/(?<![\p{L}\d_])[a-z]{5,}(?![\p{L}\d_])/gu)]
    if (words.length === 0) return undefined
    const { 0: word, index } = random.pick(words)
    const query = (title.slice(0, index) + withSlip(word, random) + title.slice(index + word.length)).toLowerCase()
    // A slip can make another record's name.
    return { query, isRight: found => [plain(title), plain(query)].includes(plain(found.title)) }
  },

  'its id'({ id, isFoundById }, random) {
    if (!isFoundById) return undefined
    const query = /^\d+$/.test(id) ? random.pick([id, `#${id}`]) : id.toLowerCase().replaceAll('-', '')
    return { query, isRight: found => found.id === id }
  },

  'its phone number'(record, random) {
    const numbersOf = ({ fields }: SearchedRecord): string[] =>
      fields.flatMap(({ name, text }) => (PHONE_COLUMN.test(name) && PHONE.test(text) ? text : []))
    const [number] = numbersOf(record)
    if (!number) return undefined
    const groups = number.match(/\d+/g) ?? []
    const others = ['', ' ', '-', '.'].map(separator => groups.join(separator)).filter(other => other !== number)
    if (others.length === 0) return undefined
    return {
      query: random.pick(others),
      isRight: found => numbersOf(found).some(own => own.replace(/\D/g, '') === groups.join('')),
    }
  },
}

/** A letter left out, doubled, swapped with the next, or hit beside its key. */
function withSlip(word: string, random: Random): string {
  const at = Math.floor(random.next() * (word.length - 1))
  const [letter = '', next = ''] = word.slice(at)
  const row = KEYBOARD_ROWS.find(keys => keys.includes(letter)) ?? ''
  const beside = [row[row.indexOf(letter) - 1], row[row.indexOf(letter) + 1]].filter(key => key !== undefined)
  const slips = [next, letter + letter + next, next + letter, random.pick(beside) + next]
  return word.slice(0, at) + random.pick(slips.filter(slip => slip !== letter + next)) + word.slice(at + 2)
}

/** Without case, accents and punctuation. It shares no code with what is measured. */
function plain(text: string): string {
  const bare = text.toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '')
  return bare.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()
}
