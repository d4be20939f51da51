// Changing a file that is in use, perhaps by other processes too.
import type { LedgerEntry } from '../../core/changes.ts'
import type { Searchable } from '../../core/row.ts'
import { loadStemmer } from '../../text/stems.ts'
import { compareEntries, DocWriter, type WordKey } from './doc-writer.ts'
import { docsWhere } from './docs.ts'
import { record } from './ledger.ts'
import type { Sqlite } from './sqlite.ts'
import { generationOf, languageOf } from './state.ts'

export interface Update {
  /** The one that the file had before these rows were read. */
  generation: number
  /** The rows that were asked for, and those of them that are there. */
  ids: string[]
  rows: Searchable[]
  /** The part whose changes these are, and its entries that they complete. */
  part: number
  entries: LedgerEntry[]
}

/** Gives the words that have gone, or undefined if another process has written first, whose rows may be newer. */
export async function update(
  file: Sqlite,
  { generation, ids, rows, part, entries }: Update,
): Promise<WordKey[] | undefined> {
  const writer = new DocWriter(file, await loadStemmer(languageOf(file)), generation + 1)
  const byId = new Map<string, Searchable[]>(ids.map(id => [id, []]))
  for (const row of rows) byId.get(row.id)?.push(row)
  // The rows that have gone come first, since they may be in the way of the others.
  const oldestFirst = [...byId].sort(([, [a]], [, [b]]) =>
    a && b ? compareEntries(b, a) : Number(Boolean(a)) - Number(Boolean(b)),
  )

  const forgotten = file.transaction('IMMEDIATE', () => {
    if (generationOf(file) !== generation) return undefined
    for (const [id, own] of oldestFirst) {
      const old = docsWhere(file, 'id = ?', id)
      // A row comes in only with its own ledger entry, without which its deletion would go unseen.
      if (part === 0 || old.length > 0) writer.replace(old, own)
    }
    record(file, part, entries)
    return writer.flush()
  })
  // A deleted row's text must not stay in the log either.
  if (oldestFirst[0]?.[1].length === 0) file.emptyLog()
  return forgotten
}

export function saveMark(file: Sqlite, generation: number, mark: string, asOf: number): void {
  file.run('UPDATE state SET mark = ?, as_of = ? WHERE generation = ?', mark, asOf, generation)
}
