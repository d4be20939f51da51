// Reading a file's docs: a row's entry, and its text in lower case.
import type { Filters } from '../../core/query.ts'
import type { Entry } from '../../core/row.ts'
import { firstIndexWhere } from '../../text/binary-search.ts'
import type { Document } from '../../text/document.ts'
import { FIRST_IN_ORDER, fromStored, LAST_DOC } from './format.ts'
import type { Sqlite } from './sqlite.ts'

export interface Doc extends Entry {
  doc: number
}

export type DocRow = [
  doc: number,
  id: string,
  sortId: string | null,
  time: number | null,
  owner: string | null,
  filterKeys: string | null,
  message: string | null,
]

export const DOC_COLUMNS = 'doc, id, sort_id, time, owner, filter_keys, message'

export function docsWhere(file: Sqlite, condition: string, ...values: (string | number)[]): Doc[] {
  return file.all<DocRow>(`SELECT ${DOC_COLUMNS} FROM docs WHERE ${condition}`, ...values).map(toDoc)
}

export function changedDocs(file: Sqlite, since: number): Doc[] {
  return docsWhere(file, 'generation > 0 AND generation > ?', since)
}

/** The docs from `high` down to `low` that an FTS5 expression finds, or with none all of them. `among` lists numbers as JSON. */
export function* docsMatching(
  file: Sqlite,
  expression: string | undefined,
  low: number,
  high: number,
  among?: string,
): Generator<Doc> {
  // A number is bound as a float, and FTS5 seeks only by integers.
  const range = 'BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)'
  const [isAmong, lists] = among === undefined ? ['IS NOT NULL', []] : ['IN (SELECT value FROM json_each(?))', [among]]
  // The plus keeps SQLite from running the expression once for each number.
  const rows =
    expression === undefined
      ? file.iterate<DocRow>(
          `SELECT ${DOC_COLUMNS} FROM docs WHERE doc ${range} AND doc ${isAmong} ORDER BY doc DESC`,
          low,
          high,
          ...lists,
        )
      : file.iterate<DocRow>(
          `SELECT ${DOC_COLUMNS} FROM terms CROSS JOIN docs ON doc = terms.rowid
           WHERE terms MATCH ? AND terms.rowid ${range} AND +terms.rowid ${isAmong} ORDER BY terms.rowid DESC`,
          expression,
          low,
          high,
          ...lists,
        )
  for (const row of rows) yield toDoc(row)
}

/** The numbers of the docs in order that can be within the filters' times, and no later than `latest`. */
export function rangeOf(file: Sqlite, { after, before }: Filters, latest: number | null): [low: number, high: number] {
  const firstFrom = (time: number): number =>
    FIRST_IN_ORDER +
    firstIndexWhere(2 ** 31 - 1, step => {
      const [doc] = docsWhere(file, 'doc >= ? ORDER BY doc LIMIT 1', FIRST_IN_ORDER + step)
      return !doc || (doc.time !== null && doc.time >= time)
    })
  // With a second to spare at each end, since `Date` drops microseconds.
  const newest = Math.min(before ? Date.parse(before) / 1000 : Infinity, latest ?? Infinity) + 1
  return [
    after ? firstFrom(Date.parse(after) / 1000 - 1) : FIRST_IN_ORDER,
    Number.isFinite(newest) ? firstFrom(newest) : LAST_DOC,
  ]
}

export function documentOf(file: Sqlite, { doc }: Pick<Doc, 'doc'>, only?: 'title'): Document {
  const sql = only
    ? 'SELECT title FROM texts WHERE doc = ?'
    : 'SELECT title, body, meta, printed, stored_title, stored_rest, id FROM texts WHERE doc = ?'
  const [title = '', body = '', meta = '', printed = '', storedTitle = '', storedRest = '', id = ''] =
    file.get<string[]>(sql, doc)?.map(fromStored) ?? []
  return { title, body, meta, printed, storedTitle, storedRest, id }
}

export function toDoc([doc, id, sortId, time, owner, filterKeys, message]: DocRow): Doc {
  return {
    doc,
    id,
    sortId: sortId ?? id,
    time,
    owner: owner ?? undefined,
    filterKeys: filterKeys === null ? undefined : JSON.parse(filterKeys),
    message: message === null ? undefined : JSON.parse(message),
  }
}
