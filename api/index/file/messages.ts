// Listing and counting the messages that match, a slice at a time.
import { type Filters, filterer } from '../../core/query.ts'
import type { MatchingRow } from '../../core/source.ts'
import { foldCase } from '../../text/literal.ts'
import { type Match, messageMatcher } from '../../text/match.ts'
import { SLICE_MS } from './candidates.ts'
import { changedDocs, DOC_COLUMNS, type Doc, type DocRow, documentOf, rangeOf, toDoc } from './docs.ts'
import { FIRST_IN_ORDER, fromStored, toStored } from './format.ts'
import type { Sqlite } from './sqlite.ts'
import { generationOf } from './state.ts'

export interface MessageLookup {
  matches: Match[]
  filters: Filters
  /** It finds at least their docs. */
  expression: string | undefined
}

/** Where a slice starts. */
export interface MessageBookmark {
  /** The expression may miss docs that were written after this generation. */
  since: number
  /** The highest doc that is still to be looked at. */
  high: number
}

const DOCS_PER_COUNT = 20_000
// A number is bound as a float, and FTS5 seeks only by integers.
const IN_RANGE = 'BETWEEN CAST(?2 AS INTEGER) AND CAST(?3 AS INTEGER)'

/** At most `most` rows with a message that matches, beside those that have changed. */
export function messages(
  file: Sqlite,
  lookup: MessageLookup,
  start: MessageBookmark,
  most: number,
): { rows: MatchingRow[]; bookmark?: MessageBookmark } {
  const [matchOf, passes] = [messageMatcher(lookup.matches), filterer(lookup.filters)]
  const sliceEnds = performance.now() + SLICE_MS
  const since = generationOf(file)
  const rows: MatchingRow[] = []
  const consider = (doc: Doc, texts: string[]): void => {
    const parts = passes(doc) ? texts.map(matchOf) : []
    if (parts.some(Boolean)) rows.push({ entry: doc, parts })
  }

  for (const doc of since === start.since ? [] : changedDocs(file, start.since)) {
    const { title, body } = documentOf(file, doc)
    consider(doc, [title, body])
  }
  const strays: [number, number] = [0, FIRST_IN_ORDER - 1]
  for (const [low, high] of [rangeOf(file, lookup.filters, null), strays]) {
    for (const [title, body, ...row] of withTexts(file, lookup, low, Math.min(high, start.high))) {
      const doc = toDoc(row)
      consider(doc, [fromStored(title), fromStored(body)])
      if (rows.length >= most || performance.now() > sliceEnds) return { rows, bookmark: { since, high: doc.doc - 1 } }
    }
  }
  return { rows }
}

/** How many titles and bodies have the text, in the docs from `low` on. Undefined if the file has changed since the count began. */
export function messageCount(
  file: Sqlite,
  { text, expression, low }: { text: string; expression: string | undefined; low: number },
  { since, high }: MessageBookmark,
): { count: number; bookmark?: MessageBookmark } | undefined {
  if (generationOf(file) !== since) return undefined
  const sql = `
    SELECT count(*), min(doc), total(matches) FROM (
      SELECT doc, (title GLOB ?4) + (body GLOB ?4) AS matches ${newestTexts(expression)} LIMIT ${DOCS_PER_COUNT})`
  const [docs = 0, lowest = 0, count = 0] = file.get<number[]>(sql, expression ?? null, low, high, globFor(text)) ?? []
  return { count, bookmark: docs === DOCS_PER_COUNT ? { since, high: lowest - 1 } : undefined }
}

function withTexts(
  file: Sqlite,
  { matches: [first, ...others], expression }: MessageLookup,
  low: number,
  high: number,
): Iterable<[title: string, body: string, ...DocRow]> {
  // SQLite reads texts far sooner than it hands them over.
  const pattern = globFor(first?.by === 'literal' && others.length === 0 ? first.text : '')
  const sql = `
    SELECT title, body, ${DOC_COLUMNS} FROM (SELECT doc, title, body ${newestTexts(expression)} LIMIT -1)
    CROSS JOIN docs USING (doc) WHERE title GLOB ?4 OR body GLOB ?4`
  return file.iterate(sql, expression ?? null, low, high, pattern)
}

/** GLOB finds a text in two thirds of the time that instr takes. */
function globFor(text: string): string {
  return `*${toStored(foldCase(text)).replace(/[*?[]/g, '[$&]')}*`
}

/** From FROM on: the texts that the expression in ?1 finds, from doc ?3 down to doc ?2. */
function newestTexts(expression: string | undefined): string {
  return expression === undefined
    ? `FROM texts WHERE ?1 IS NULL AND doc ${IN_RANGE} ORDER BY doc DESC`
    : `FROM terms CROSS JOIN texts ON doc = terms.rowid WHERE terms MATCH ?1 AND terms.rowid ${IN_RANGE} ORDER BY terms.rowid DESC`
}
