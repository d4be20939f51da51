// Filling a new file. Nobody reads it yet and a crash only loses it, so it is all one transaction with no journal.
import type { LedgerEntry } from '../../core/changes.ts'
import type { Searchable } from '../../core/row.ts'
import { type Zone, ZONES } from '../../text/document.ts'
import { loadStemmer } from '../../text/stems.ts'
import { compareEntries, DocWriter } from './doc-writer.ts'
import { FORMAT_VERSION, INDEXES, LONG_TOKEN, SCHEMA, termOf } from './format.ts'
import type { Sqlite } from './sqlite.ts'

const WORDS_PER_WRITE = 20_000
const COUNTED_TERMS = `
  SELECT json_group_array(json_array(substr(term, 2), cnt))
  FROM (SELECT term, cnt FROM counted_terms WHERE term >= ?1 AND term <= ?2 LIMIT ${WORDS_PER_WRITE})`

const writers = new WeakMap<Sqlite, DocWriter>()

export async function startBuild(
  file: Sqlite,
  { mark, asOf, language }: { mark: string; asOf: number; language: string },
): Promise<void> {
  // Small pages are searched and rewritten sooner, and a small hash table stays in the processor's cache.
  file.exec(`PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; PRAGMA user_version = ${FORMAT_VERSION};
    BEGIN; ${SCHEMA} INSERT INTO terms (terms, rank) VALUES ('pgsz', 1000), ('hashsize', 3000000), ('automerge', 0), ('crisismerge', 64);
    CREATE TEMP TABLE queue (place INTEGER PRIMARY KEY, id TEXT, time REAL)`)
  file.run('INSERT INTO state VALUES (0, ?, ?, ?, 0, 0, 0, 0, 0)', mark, asOf, language)
  writers.set(file, new DocWriter(file, await loadStemmer(language), 0))
}

/** Takes in a part's ledger. The table's own rows wait in a queue for their text. */
export function enter(file: Sqlite, part: number, entries: LedgerEntry[]): void {
  for (const [key, bucket, count, stamp, time = null] of entries) {
    file.run('INSERT INTO ledger VALUES (?, ?, ?, ?, ?)', part, bucket, key, count, stamp)
    if (part === 0) file.run('INSERT INTO queue (id, time) VALUES (?, ?)', key, time)
  }
}

export function queued(file: Sqlite, skip: number, count: number): [id: string, time: number | null][] {
  return file.all('SELECT id, time FROM queue WHERE place > ? ORDER BY place LIMIT ?', skip, count)
}

export function addRows(file: Sqlite, rows: Searchable[]): void {
  const writer = writers.get(file) as DocWriter
  for (const row of rows.sort((a, b) => compareEntries(b, a))) writer.add(row)
}

export function finishBuild(file: Sqlite): void {
  file.exec(`INSERT INTO terms (terms) VALUES ('optimize');
    CREATE VIRTUAL TABLE temp.counted_terms USING fts5vocab(main, terms, row)`)
  for (const zone of ZONES) listWords(file, zone)
  file.exec(`${INDEXES}
    INSERT INTO buckets SELECT part, bucket, sum(stamp) FROM ledger GROUP BY part, bucket;
    INSERT INTO parts SELECT part, sum(count) FROM ledger GROUP BY part;
    INSERT INTO terms (terms, rank) VALUES ('automerge', 4), ('crisismerge', 16), ('secure-delete', 1);
    COMMIT`)
}

/** The last step. One more would open a log under the file's unfinished name, which this process would go on using. */
export function shareFile(file: Sqlite): void {
  file.exec('PRAGMA journal_mode = WAL')
}

function listWords(file: Sqlite, zone: Zone): void {
  const writer = writers.get(file) as DocWriter
  const end = termOf(zone, '\u{10FFFF}')
  for (let from: string | undefined = LONG_TOKEN; from !== undefined;) {
    const counts: [string, number][] = file.json(COUNTED_TERMS, termOf(zone, from), end)
    // The last of a full page is the first of the next.
    from = counts.length === WORDS_PER_WRITE ? counts.pop()?.[0] : undefined
    writer.countWords(zone, counts)
    writer.flush()
  }
}
