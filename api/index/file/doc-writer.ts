import { isDeepStrictEqual } from 'node:util'
import { comparePositions } from '../../core/order.ts'
import type { Entry, Searchable } from '../../core/row.ts'
import { asStored, type Document, SHOWN_ZONES, type Zone, ZONES } from '../../text/document.ts'
import { fold } from '../../text/fold.ts'
import { fieldKeys } from '../../text/names.ts'
import { furtherWordsOf } from '../../text/respellings.ts'
import type { Stemmer } from '../../text/stems.ts'
import { LONGEST_WORD, tokensOf } from '../../text/tokens.ts'
import { type Doc, docsWhere, documentOf } from './docs.ts'
import {
  FIRST_IN_ORDER,
  LONG_TOKEN,
  MIDDLE_DOC,
  filterTerm,
  idTerm,
  jointTerm,
  nameTerm,
  termOf,
  toStored,
  tracesOf,
  wholeTitleTerm,
} from './format.ts'
import type { Sqlite } from './sqlite.ts'
import { eraseSuperseded, eraseTerms, freeNumber, supersede } from './superseded.ts'
import { symbolsOf, symbolTerm } from './symbols.ts'

export type WordKey = [zone: Zone, token: string]

const ADD_WORDS = `
  INSERT INTO words SELECT ?, value ->> 0 AS token, value ->> 1, ?, value ->> 2, value ->> 3 FROM jsonb_each(?) WHERE true ORDER BY token
  ON CONFLICT DO UPDATE SET count = count + excluded.count, generation = excluded.generation`

/** Adds and removes docs. Their words and totals are gathered here, and reach the file with `flush`. */
export class DocWriter {
  readonly #words = new Map(ZONES.map(zone => [zone, new Map<string, { change: number }>()]))
  #totals = { rows: 0, title: 0, rest: 0, strays: 0 }
  #ends: { oldest?: Doc; newest?: Doc } | undefined

  constructor(
    private readonly file: Sqlite,
    private readonly stemmer: Stemmer,
    private readonly generation: number,
  ) {}

  /** For a build. */
  countWords(zone: Zone, counts: [token: string, count: number][]): void {
    for (const [token, change] of counts) this.#words.get(zone)?.set(token, { change })
  }

  /** Rows are best added oldest first. */
  add(row: Searchable, doc = this.#numberFor(row)): void {
    const { id, sortId, time, owner = null, filterKeys, message, document } = row
    const { terms, title, rest } = this.#analyse(document, row, 1)
    const asJson = [filterKeys, message].map(value => (value ? JSON.stringify(value) : null))
    const stored = [doc, id, sortId === id ? null : sortId, time, owner, ...asJson]
    this.file.run('INSERT INTO docs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...stored, title, rest, this.generation)
    const texts = ZONES.map(zone => toStored(document[zone]))
    this.file.run('INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)', doc, ...texts, document.id)
    this.file.run('INSERT INTO terms (rowid, text) VALUES (CAST(? AS INTEGER), ?)', doc, terms)
  }

  /** Puts the rows of one id, mostly one or none, in the place of its docs. */
  replace(old: Doc[], rows: Searchable[]): void {
    const [doc, row] = old.length === 1 && rows.length === 1 ? [old[0], rows[0]] : []
    const keepsItsPlace = doc && row && compareEntries(doc, row) === 0
    if (keepsItsPlace && isSame(doc, documentOf(this.file, doc), row)) return
    const losesNothing = doc && row && isKept(doc, documentOf(this.file, doc), row)
    if (old[0] && !losesNothing) eraseSuperseded(this.file, old[0].id)
    for (const own of old) this.#remove(own, Boolean(losesNothing && !keepsItsPlace))
    for (const own of rows) this.add(own, keepsItsPlace ? doc.doc : undefined)
  }

  /** Gives the words that no doc has any more. */
  flush(): WordKey[] {
    const { file, generation } = this
    const forgotten: WordKey[] = []
    let wordCount = 0
    for (const [zone, words] of this.#words) {
      const changes = [...words].filter(([, { change }]) => change !== 0)
      words.clear()
      for (const [, { change }] of changes) wordCount += change
      const rows = changes.map(([token, { change }]) => [token, change, ...this.stemmer.otherStemsOf(token)])
      if (rows.length > 0) file.run(ADD_WORDS, zone, generation, JSON.stringify(rows))
      for (const [token, { change }] of changes) {
        if (
          change < 0 &&
          file.get('DELETE FROM words WHERE zone = ? AND token = ? AND count = 0 RETURNING 1', zone, token)
        )
          forgotten.push([zone, token])
      }
    }
    const { rows, title, rest, strays } = this.#totals
    const totals = `UPDATE state SET generation = ?, row_count = row_count + ?, title_length = title_length + ?,
      rest_length = rest_length + ?, word_count = word_count + ?, new_strays = new_strays + ?`
    file.run(totals, generation, rows, title, rest, wordCount, generation === 0 ? 0 : strays)
    this.#totals = { rows: 0, title: 0, rest: 0, strays: 0 }
    return forgotten
  }

  #remove(doc: Doc, mayLeaveTerms: boolean): void {
    const { terms } = this.#analyse(documentOf(this.file, doc), doc, -1)
    const areLeft = mayLeaveTerms && supersede(this.file, doc.doc, doc.id, terms)
    if (!areLeft) eraseTerms(this.file, doc.doc, terms)
    this.file.run('DELETE FROM docs WHERE doc = ?', doc.doc)
    this.file.run('DELETE FROM texts WHERE doc = ?', doc.doc)
    if (doc.doc < FIRST_IN_ORDER) this.#totals.strays--
    this.#ends = undefined
  }

  /** A document's terms and lengths. It counts the document in, or with a `step` of -1 out. */
  #analyse(
    document: Document,
    { filterKeys = {} }: Entry,
    step: number,
  ): { terms: string; title: number; rest: number } {
    const terms = [wholeTitleTerm(asStored(document).title), ...(document.id ? [idTerm(document.id)] : [])]
    for (const [name, key] of Object.entries(filterKeys)) if (key !== null) terms.push(filterTerm(name, key))
    const lengths = new Map<Zone, number>()
    for (const [zone, words] of this.#words) {
      const text = document[zone]
      if (text === '') continue
      const all = tokensOf(text)
      const isShown = SHOWN_ZONES.some(shown => shown === zone)
      for (const key of isShown ? fieldKeys(text) : []) terms.push(nameTerm(zone, key))
      const count = (token: string): void => {
        const word = words.get(token)
        if (word) word.change += step
        else words.set(token, { change: step })
      }
      const tokens = (isShown ? all.concat(furtherWordsOf(text)) : all).map(token => {
        if (token.length <= LONGEST_WORD) return token
        for (const form of new Set([token, fold(token)])) tracesOf(form).forEach(count)
        return LONG_TOKEN
      })
      // A build has FTS5 count them at its end, which takes a fraction of the time.
      if (this.generation > 0) tokens.forEach(count)
      lengths.set(zone, tokens.length)
      if (tokens.length > 0) terms.push(termOf(zone, tokens.join(` ${termOf(zone, '')}`)))

      const folded = fold(text)
      const neighbours = folded === text ? all : tokensOf(folded)
      for (let at = 1; at < neighbours.length; at++) {
        terms.push(jointTerm(zone, neighbours[at - 1] as string, neighbours[at] as string))
      }
      const { alone, pairs } = symbolsOf(folded === text ? text : text + folded)
      for (const symbol of alone.concat(pairs)) terms.push(symbolTerm(zone, symbol))
    }
    const [title = 0, body = 0, meta = 0] = SHOWN_ZONES.map(zone => lengths.get(zone))
    const rest = body + meta
    this.#totals.rows += step
    this.#totals.title += step * title
    this.#totals.rest += step * rest
    return { terms: terms.join(' '), title, rest }
  }

  #numberFor({ id, sortId, time }: Entry): number {
    const last = (range: string, order: string): Doc | undefined =>
      docsWhere(this.file, `doc ${range} ${FIRST_IN_ORDER} ORDER BY doc ${order} LIMIT 1`)[0]
    const ends = (this.#ends ??= { oldest: last('>=', 'ASC'), newest: last('>=', 'DESC') })
    const free = (from: number, step: 1 | -1): number =>
      this.generation === 0 ? from : freeNumber(this.file, from, step)
    const row = { id, sortId, time, doc: MIDDLE_DOC }
    if (!ends.oldest || !ends.newest) {
      row.doc = free(MIDDLE_DOC, 1)
      ends.oldest = ends.newest = row
    } else if (compareEntries(row, ends.newest) <= 0) {
      row.doc = free(ends.newest.doc + 1, 1)
      ends.newest = row
    } else if (compareEntries(row, ends.oldest) >= 0) {
      row.doc = free(ends.oldest.doc - 1, -1)
      ends.oldest = row
    } else {
      row.doc = free((last('<', 'DESC')?.doc ?? 0) + 1, 1)
      this.#totals.strays++
    }
    return row.doc
  }
}

/** In the order of results of one rank. */
export function compareEntries(a: Entry, b: Entry): number {
  return comparePositions({ rank: 0, time: a.time, sortId: a.sortId }, { rank: 0, time: b.time, sortId: b.sortId })
}

function isSame(doc: Doc, document: Document, row: Searchable): boolean {
  return (
    doc.owner === row.owner &&
    JSON.stringify([doc.filterKeys, doc.message]) === JSON.stringify([row.filterKeys, row.message]) &&
    isDeepStrictEqual(document, row.document)
  )
}

/** Whether the row still has all that the doc's terms tell. */
function isKept(doc: Doc, document: Document, row: Searchable): boolean {
  return (
    document.id === row.document.id &&
    JSON.stringify(doc.filterKeys) === JSON.stringify(row.filterKeys) &&
    ZONES.every(zone => row.document[zone].includes(document[zone]))
  )
}
