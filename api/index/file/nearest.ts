// Finding the passages nearest to a query. usearch compares it with every vector, many numbers at a time, so the answer
// is exact for any data and any filter, and there is no graph to build or to keep in step.
import type { Near, NearQuery } from '../../core/meaning.ts'
import { filterer } from '../../core/query.ts'
import { type Doc, DOC_COLUMNS, type DocRow, toDoc } from './docs.ts'
import { cosineOf, quantized } from './quantizing.ts'
import type { Sqlite } from './sqlite.ts'
import { exactSearch } from './vector-library.ts'
import { misfitOf, vectorState } from './vectors.ts'

/** A file's vectors in memory, one after the other. New ones are appended, and old ones go when it is full. */
interface Matrix {
  dimensions: number
  numbers: Int8Array
  passages: { passage: number; part: number; doc: Doc }[]
}

const ROOM_TO_GROW = { share: 0.25, passages: 1000 }
/** Each round of a lookup ranks so many times as many passages as the one before. */
const WIDENING = 16

const matrices = new WeakMap<Sqlite, Matrix>()

/** Or why the query's vector does not fit the file. */
export function nearest(file: Sqlite, model: string, query: NearQuery, count: number): Near[] | string {
  const { vector, minSimilarity, parts, role } = query
  const misfit = misfitOf(file, { model, dimensions: vector.length })
  if (misfit) return misfit
  const passes = filterer(query)
  const ids = query.ids && new Set(query.ids)
  const found = new Map<string, Near>()
  let last: number | undefined

  for (const [{ passage, part, doc }, similarity] of bySimilarity(matrixOf(file), vector, 4 * count)) {
    // Rows that are equally near go by time, so they come together.
    if (similarity <= minSimilarity || (found.size >= count && similarity !== last)) break
    const key = parts ? `${part} ${doc.id}` : doc.id
    if (found.has(key) || ids?.has(doc.id) === false || parts?.includes(part) === false) continue
    if (!passes(doc) || (role !== undefined && role !== doc.message?.role)) continue
    const [digest] = file.get<[string]>('SELECT digest FROM passages WHERE passage = ?', passage) ?? []
    if (digest === undefined) continue
    found.set(key, { entry: doc, part, digest, similarity })
    last = similarity
  }
  return [...found.values()]
}

/** Spares the first lookup the time that this takes. */
export function loadVectors(file: Sqlite): void {
  matrixOf(file)
}

/** Every passage, nearest first, though no more are ranked than are asked for. */
function* bySimilarity(
  { dimensions, numbers, passages }: Matrix,
  vector: number[],
  first: number,
): Generator<[Matrix['passages'][number], number]> {
  const [all, query] = [numbers.subarray(0, passages.length * dimensions), quantized(vector)]
  for (let wanted = first, given = 0; given < passages.length; wanted *= WIDENING) {
    const count = Math.min(wanted, passages.length)
    const { keys, distances } = exactSearch(all, query, count)
    // Those that tie with the last may come in another order next time.
    const end = count === passages.length ? count : distances.indexOf(distances[count - 1] as number)
    for (; given < end; given++)
      yield [
        passages[Number(keys[given])] as Matrix['passages'][number],
        cosineOf(distances[given] as number, dimensions),
      ]
  }
}

function matrixOf(file: Sqlite): Matrix {
  const dimensions = vectorState(file)?.dimensions ?? 0
  const countAfter = (passage: number): number =>
    file.get<[number]>('SELECT count(*) FROM passages WHERE passage > ?', passage)?.[0] ?? 0
  const lastOf = (own: Matrix): number => own.passages.at(-1)?.passage ?? 0
  const hasRoom = (own: Matrix): boolean =>
    own.dimensions === dimensions && (own.passages.length + countAfter(lastOf(own))) * dimensions <= own.numbers.length

  let matrix = matrices.get(file)
  if (!matrix || !hasRoom(matrix)) {
    const room = Math.ceil(countAfter(0) * (1 + ROOM_TO_GROW.share)) + ROOM_TO_GROW.passages
    matrix = { dimensions, numbers: new Int8Array(room * dimensions), passages: [] }
    matrices.set(file, matrix)
  }
  const added = file.iterate<[number, number, Uint8Array, ...DocRow]>(
    `SELECT passage, part, vector, ${DOC_COLUMNS} FROM passages CROSS JOIN vectors USING (digest) CROSS JOIN docs USING (doc)
     WHERE passage > ? AND vector IS NOT NULL ORDER BY passage`,
    lastOf(matrix),
  )
  for (const [passage, part, vector, ...doc] of added) {
    matrix.numbers.set(vector, matrix.passages.length * dimensions)
    matrix.passages.push({ passage, part, doc: toDoc(doc) })
  }
  return matrix
}
