// A segment's terms. They are numbered as they first came, so the common ones have small numbers and take few bytes.
import { inSlices } from '../core/slices.ts'
import type { Stemmer } from '../text/stems.ts'
import { type Term, TERM_KINDS, type TermKind } from '../text/terms.ts'
import type { Fragment } from '../text/tokens.ts'
import { Bitset } from './bitset.ts'
import { emptySignatures, mayBeNear, mayHold, sign } from './signatures.ts'
import { hashOf, type PackedStrings, packStrings, StringTable } from './string-table.ts'

/** Every dictionary starts with it. */
export const SPACE = 0
const SEPARATOR = TERM_KINDS.indexOf('separator')

export interface DictionaryData {
  keys: PackedStrings
  /** Empty where a term's text is its key. */
  texts: PackedStrings
  kinds: Uint8Array
  signatures: Uint32Array
  /** Two for each term: the hashes of its stems, or 0. */
  stems: Uint32Array
}

export class Dictionary {
  readonly size: number
  readonly keys: StringTable
  readonly #texts: StringTable

  constructor(private readonly data: DictionaryData) {
    this.keys = new StringTable(data.keys)
    this.#texts = new StringTable(data.texts)
    this.size = this.keys.size
  }

  textOf(term: number): string {
    return this.#texts.get(term) || this.keys.get(term)
  }

  kindOf(term: number): TermKind {
    return TERM_KINDS[this.data.kinds[term] as number] as TermKind
  }

  isWord(term: number): boolean {
    return this.data.kinds[term] !== SEPARATOR
  }

  /** Whether it is a piece of the text itself, and not a further word. */
  isInText(term: number): boolean {
    return (this.data.kinds[term] as number) <= SEPARATOR
  }

  termAt(term: number): Term {
    return { kind: this.kindOf(term), text: this.textOf(term), key: this.keys.get(term) }
  }

  /** At least the terms whose key or text has the fragment. */
  mayHold(fragment: Fragment): Bitset {
    return mayHold(this.data.signatures, fragment)
  }

  /** At least the terms that start so, and that lack and add no more than `strays` of the text's letters. */
  mayBeNear(text: string, start: string, strays: number): Bitset {
    const among = start ? this.mayHold({ text: start, isStart: true, isEnd: false }) : Bitset.range(this.size)
    return mayBeNear(this.data.signatures, text, strays, among)
  }

  withStem(stem: string, stemmer: Stemmer): number[] {
    const { stems } = this.data
    const hash = hashOf(stem)
    const found = new Set<number>()
    for (let at = stems.indexOf(hash); at >= 0; at = stems.indexOf(hash, at + 1)) found.add(at >>> 1)
    return [...found].filter(term => stemsOf(this.termAt(term), stemmer).includes(stem))
  }
}

export async function packDictionary(terms: Term[], stemmer: Stemmer): Promise<DictionaryData> {
  const kinds = new Uint8Array(terms.length)
  const signatures = emptySignatures(terms.length)
  const stems = new Uint32Array(2 * terms.length)
  const [keys, texts]: [string[], string[]] = [[], []]
  await inSlices(terms.length, number => {
    const term = terms[number] as Term
    const { kind, text, key } = term
    kinds[number] = TERM_KINDS.indexOf(kind)
    keys.push(key)
    texts.push(text === key ? '' : text)
    sign(signatures, number, key)
    if (text !== key && (kind === 'word' || kind === 'separator')) sign(signatures, number, text)
    stemsOf(term, stemmer).forEach((stem, place) => (stems[2 * number + place] = hashOf(stem)))
  })
  return {
    keys: await packStrings(keys, 'looked up'),
    texts: await packStrings(texts, 'by number'),
    kinds,
    signatures,
    stems,
  }
}

function stemsOf({ kind, text, key }: Term, stemmer: Stemmer): string[] {
  return kind === 'separator' ? [] : stemmer.stemsOf(kind === 'word' || kind === 'unspaced' ? text : key)
}
