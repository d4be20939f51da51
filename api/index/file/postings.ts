// What `ranked` needs of a file.
import type { Entry } from '../../core/row.ts'
import type { Postings } from '../../core/source.ts'
import { SHOWN_ZONES, type ShownZone } from '../../text/document.ts'
import { loadStemmer } from '../../text/stems.ts'
import { docsWhere } from './docs.ts'
import { termOf } from './format.ts'
import type { Sqlite } from './sqlite.ts'
import { languageOf, readState } from './state.ts'

type Lengths = [doc: number, title: number, rest: number]

const LENGTHS = 'SELECT json_group_array(json_array(doc, title_length, rest_length)) FROM docs'
const INSTANCES =
  'SELECT json_group_array(doc) FROM instances WHERE term = ? AND doc NOT IN (SELECT doc FROM superseded)'
const TOKENS = `
  SELECT zone, token FROM words WHERE zone IN ('title', 'body', 'meta') AND token = ?1
  UNION SELECT zone, token FROM words WHERE stem = ?1 UNION SELECT zone, token FROM words WHERE other_stem = ?1`

export interface StoredPostings extends Pick<Postings, 'rowCount' | 'totalLengths' | 'occurrences'> {
  /** A doc's number and its two lengths, doc after doc. */
  lengths: Int32Array
}

/** With `visibleIds`, as if the file had no other rows. */
export async function postings(
  file: Sqlite,
  stems: string[],
  visibleIds: string[] | undefined,
): Promise<StoredPostings> {
  const stemmer = await loadStemmer(languageOf(file))
  return file.transaction('DEFERRED', () => {
    const visible =
      visibleIds &&
      file.json<Lengths[]>(`${LENGTHS} WHERE id IN (SELECT value FROM json_each(?))`, JSON.stringify(visibleIds))
    const visibleDocs = visible && new Set(visible.map(([doc]) => doc))
    const occurrences = stems.map(stem => {
      const words = file
        .all<[string, string]>(TOKENS, stem)
        .filter(([, token]) => stemmer.stemsOf(token).includes(stem))
      const inZone = (zone: ShownZone): number[] =>
        words
          .filter(([own]) => own === zone)
          .flatMap(([, token]) => file.json<number[]>(INSTANCES, termOf(zone, token)))
          .filter(doc => visibleDocs?.has(doc) ?? true)
      return { title: inZone('title'), body: inZone('body'), meta: inZone('meta') }
    })

    const docs = new Set(occurrences.flatMap(ofStem => SHOWN_ZONES.flatMap(zone => ofStem[zone])))
    const lengths =
      visible ??
      file.json<Lengths[]>(`${LENGTHS} WHERE doc IN (SELECT value FROM json_each(?))`, JSON.stringify([...docs]))
    const { rowCount, totalLengths } = visible ? totalsOf(visible) : readState(file)
    return {
      rowCount,
      totalLengths,
      occurrences,
      lengths: Int32Array.from(lengths.filter(([doc]) => docs.has(doc)).flat()),
    }
  })
}

export function entries(file: Sqlite, docs: number[]): Map<number, Entry> {
  return new Map(
    docsWhere(file, 'doc IN (SELECT value FROM json_each(?))', JSON.stringify(docs)).map(doc => [doc.doc, doc]),
  )
}

function totalsOf(lengths: Lengths[]): Pick<Postings, 'rowCount' | 'totalLengths'> {
  const totalLengths = { title: 0, rest: 0 }
  for (const [, title, rest] of lengths) {
    totalLengths.title += title
    totalLengths.rest += rest
  }
  return { rowCount: lengths.length, totalLengths }
}
