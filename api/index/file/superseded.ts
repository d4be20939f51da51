// To erase a doc's terms takes ten times as long as all the rest of a change, since they lie all over the file. So when
// a row moves on in time and loses no text, the terms of its earlier doc stay, once, and lookups pass over them. They
// are erased as soon as the row loses text or goes.
import type { Sqlite } from './sqlite.ts'

/** Returns false if the row has such a doc already. */
export function supersede(file: Sqlite, doc: number, id: string, terms: string): boolean {
  return file.get('INSERT OR IGNORE INTO superseded VALUES (?, ?, ?) RETURNING 1', doc, id, terms) !== undefined
}

export function eraseSuperseded(file: Sqlite, id: string): void {
  const found = file.get<[number, string]>('DELETE FROM superseded WHERE id = ? RETURNING doc, doc_terms', id)
  if (found) eraseTerms(file, ...found)
}

/** FTS5 keeps no text of its own here, so it has to be told what it is to forget. */
export function eraseTerms(file: Sqlite, doc: number, terms: string): void {
  file.run(`INSERT INTO terms (terms, rowid, text) VALUES ('delete', CAST(? AS INTEGER), ?)`, doc, terms)
}

/** The first number from this one on, up or down, that no superseded doc has. */
export function freeNumber(file: Sqlite, from: number, step: 1 | -1): number {
  let doc = from
  while (file.get('SELECT 1 FROM superseded WHERE doc = ?', doc)) doc += step
  return doc
}
