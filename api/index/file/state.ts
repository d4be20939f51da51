import type { Sqlite } from './sqlite.ts'

export interface FileState {
  generation: number
  /** From which the next check goes on, and its time. */
  mark: string
  asOf: number
  language: string
  rowCount: number
  totalLengths: { title: number; rest: number }
  /** The sum of all words' counts. */
  wordCount: number
  /** Rows that have come out of order since the build. */
  newStrays: number
  /** The rows in each part's ledger. */
  partCounts: number[]
}

export function readState(file: Sqlite): FileState {
  const state = file.json<Omit<FileState, 'partCounts'>>(`
    SELECT json_object('generation', generation, 'mark', mark, 'asOf', as_of, 'language', language, 'rowCount', row_count,
      'totalLengths', json_object('title', title_length, 'rest', rest_length), 'wordCount', word_count, 'newStrays', new_strays) FROM state`)
  const partCounts: number[] = []
  for (const [part, count] of file.all<[number, number]>('SELECT part, count FROM parts')) partCounts[part] = count
  return { partCounts, ...state }
}

export function generationOf(file: Sqlite): number {
  return file.get<[number]>('SELECT generation FROM state')?.[0] ?? 0
}

export function languageOf(file: Sqlite): string {
  return file.get<[string]>('SELECT language FROM state')?.[0] ?? ''
}

/** Reads the whole file. */
export function isSound(file: Sqlite): boolean {
  return file.get<[string]>('PRAGMA quick_check(1)')?.[0] === 'ok'
}
