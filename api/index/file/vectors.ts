// Writing a file's vectors. Their tables are added when a source opts in, and triggers keep them in step with its docs,
// also in a process that knows nothing of them.
import { isDeepStrictEqual } from 'node:util'
import type { Passage } from '../../core/passages.ts'
import type { Document } from '../../text/document.ts'
import { docsWhere, documentOf } from './docs.ts'
import { quantized } from './quantizing.ts'
import { Sqlite } from './sqlite.ts'
import { generationOf } from './state.ts'

/** A row as the store has it now. */
export interface CutRow {
  id: string
  document: Document
  passages: Pick<Passage, 'part' | 'digest'>[]
}

export interface VectorState {
  model: string
  /** How many numbers a vector has; 0 until there is one. */
  dimensions: number
}

/**
 * A doc is `waiting` until its `passages` are entered. A vector is null if the server refused its text, or gave only zeros. One that no
 * passage may need is `loose`, and is kept until no doc waits, since a changed row mostly needs it again.
 */
const SCHEMA = `
  CREATE TABLE embedding (model, dimensions);
  CREATE TABLE vectors (digest TEXT UNIQUE, vector BLOB);
  CREATE INDEX refusals ON vectors (digest) WHERE vector IS NULL;
  CREATE TABLE passages (passage INTEGER PRIMARY KEY AUTOINCREMENT, doc INTEGER, part, digest TEXT);
  CREATE INDEX passages_by_doc ON passages (doc);
  CREATE INDEX passages_by_digest ON passages (digest);
  CREATE TABLE waiting (doc INTEGER PRIMARY KEY);
  CREATE TABLE loose (digest TEXT);
  CREATE TRIGGER doc_added AFTER INSERT ON docs BEGIN INSERT INTO waiting VALUES (new.doc); END;
  CREATE TRIGGER doc_removed AFTER DELETE ON docs BEGIN
    INSERT INTO loose SELECT digest FROM passages WHERE doc = old.doc;
    DELETE FROM passages WHERE doc = old.doc;
    DELETE FROM waiting WHERE doc = old.doc;
  END;
  CREATE TRIGGER vector_added AFTER INSERT ON vectors BEGIN INSERT INTO loose VALUES (new.digest); END;`

export function vectorState(file: Sqlite): VectorState | undefined {
  if (!file.get(`SELECT 1 FROM sqlite_schema WHERE name = 'embedding'`)) return undefined
  return file.json(`SELECT json_object('model', model, 'dimensions', dimensions) FROM embedding`)
}

/** Gets the file ready for this model's vectors, and throws away another's. */
export function useModel(file: Sqlite, model: string): void {
  file.transaction('IMMEDIATE', () => {
    const state = vectorState(file)
    if (state?.model === model) return
    if (!state) file.exec(SCHEMA)
    file.exec(`DELETE FROM embedding; DELETE FROM vectors; DELETE FROM passages; DELETE FROM loose;
      INSERT OR IGNORE INTO waiting SELECT doc FROM docs`)
    file.run('INSERT INTO embedding VALUES (?, 0)', model)
  })
}

/** Why vectors of this model and length do not go with the file's, if they do not. */
export function misfitOf(file: Sqlite, { model, dimensions }: VectorState): string | undefined {
  const own = vectorState(file)
  if (own?.model !== model) return `Another process has given the index to the model ${own?.model}; restart this one`
  if (own.dimensions === 0 || dimensions === 0 || own.dimensions === dimensions) return undefined
  return `The embeddings server gave a vector of length ${dimensions}, and those in the index have ${own.dimensions}`
}

/** In no order, so that processes that share the file seldom send the same text. */
export function waitingIds(file: Sqlite): string[] {
  return file.json(
    'SELECT json_group_array(id) FROM (SELECT id FROM waiting CROSS JOIN docs USING (doc) ORDER BY random())',
  )
}

/** The digests of the passages that have no vector yet. */
export function missingVectors(file: Sqlite, rows: CutRow[]): string[] {
  const digests = rows.flatMap(row => (waitingDocs(file, row).length > 0 ? row.passages.map(own => own.digest) : []))
  return [...new Set(digests)].filter(digest => !hasVector(file, digest))
}

/** Gives why it could not, if so. */
export function addVectors(
  file: Sqlite,
  model: string,
  vectors: [digest: string, vector: number[] | null][],
): string | undefined {
  const dimensions = vectors.find(([, vector]) => vector)?.[1]?.length ?? 0
  return file.transaction('IMMEDIATE', () => {
    const misfit = vectors.map(([, own]) => misfitOf(file, { model, dimensions: own?.length ?? 0 })).find(Boolean)
    if (misfit || vectors.some(([, own]) => own && own.length !== dimensions))
      return misfit ?? 'The embeddings server gave vectors of different lengths'
    file.run('UPDATE embedding SET dimensions = ? WHERE dimensions = 0', dimensions)
    for (const [digest, vector] of vectors)
      file.run(
        'INSERT OR IGNORE INTO vectors VALUES (?, ?)',
        digest,
        vector?.some(Boolean) ? new Uint8Array(quantized(vector).buffer) : null,
      )
    return undefined
  })
}

/** Makes the rows that have all their vectors searchable. */
export function addPassages(file: Sqlite, rows: CutRow[]): void {
  file.transaction('IMMEDIATE', () => {
    for (const row of rows.filter(({ passages }) => passages.every(({ digest }) => hasVector(file, digest)))) {
      for (const doc of waitingDocs(file, row)) {
        file.run('DELETE FROM passages WHERE doc = ?', doc)
        for (const { part, digest } of row.passages)
          file.run('INSERT INTO passages (doc, part, digest) VALUES (?, ?, ?)', doc, part, digest)
        file.run('DELETE FROM waiting WHERE doc = ?', doc)
      }
    }
  })
}

/** Removes the vectors of text that has gone, unless the file has changed since that generation. */
export function removeLooseVectors(file: Sqlite, generation: number): void {
  if (!file.get('SELECT 1 FROM loose')) return
  file.transaction('IMMEDIATE', () => {
    if (generationOf(file) !== generation) return
    file.exec(`DELETE FROM vectors WHERE digest IN loose AND NOT EXISTS (SELECT 1 FROM passages WHERE digest = vectors.digest);
      DELETE FROM loose`)
  })
  file.emptyLog()
}

/** Makes the docs with a passage that has no vector wait again. Their other passages stay searchable meanwhile. */
export function forgetRefusals(file: Sqlite): void {
  file.transaction('IMMEDIATE', () =>
    file.exec(`INSERT OR IGNORE INTO waiting SELECT doc FROM vectors CROSS JOIN passages USING (digest) WHERE vector IS NULL;
      DELETE FROM vectors WHERE vector IS NULL`),
  )
}

export function hasRefusals(file: Sqlite): boolean {
  return file.get('SELECT 1 FROM vectors CROSS JOIN passages USING (digest) WHERE vector IS NULL') !== undefined
}

export function passageCounts(file: Sqlite): { passages: number; refused: number } {
  return file.json(`SELECT json_object('passages', count(vector), 'refused', count(*) - count(vector))
    FROM passages CROSS JOIN vectors USING (digest)`)
}

/** For a new file: takes over the vectors of the one that it replaces, so that their text is not sent again. */
export function inheritVectors(file: Sqlite, path: string): void {
  let earlier: Sqlite | undefined
  try {
    earlier = new Sqlite(path, { readOnly: true })
    const state = vectorState(earlier)
    if (!state || vectorState(file)) return
    useModel(file, state.model)
    const vectors = earlier.iterate<[string, Uint8Array]>(
      'SELECT digest, vector FROM vectors WHERE length(vector) = ?',
      state.dimensions,
    )
    file.transaction('IMMEDIATE', () => {
      file.run('UPDATE embedding SET dimensions = ?', state.dimensions)
      for (const [digest, vector] of vectors) file.run('INSERT OR IGNORE INTO vectors VALUES (?, ?)', digest, vector)
    })
  } catch {
    // It may be damaged, or gone. Its text is then embedded anew.
  } finally {
    earlier?.close()
  }
}

/** A row that has changed since the last check waits for the next, which gives it a new doc. */
function waitingDocs(file: Sqlite, { id, document }: CutRow): number[] {
  return docsWhere(file, 'id = ? AND doc IN waiting', id).flatMap(doc =>
    isDeepStrictEqual(documentOf(file, doc), document) ? doc.doc : [],
  )
}

function hasVector(file: Sqlite, digest: string): boolean {
  return file.get('SELECT 1 FROM vectors WHERE digest = ?', digest) !== undefined
}
