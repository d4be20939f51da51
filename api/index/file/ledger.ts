// The file's own copy of each part's ledger: which versions of which rows its text comes from.
import { BUCKETS, type LedgerEntry } from '../../core/changes.ts'
import type { Sqlite } from './sqlite.ts'

export function record(file: Sqlite, part: number, entries: LedgerEntry[]): void {
  for (const [key, bucket, count, stamp] of entries) {
    const [oldCount, oldStamp] = entryOf(file, part, bucket, key)
    if (count === 0) file.run('DELETE FROM ledger WHERE part = ? AND bucket = ? AND key = ?', part, bucket, key)
    else file.run('INSERT OR REPLACE INTO ledger VALUES (?, ?, ?, ?, ?)', part, bucket, key, count, stamp)
    file.run(
      'INSERT INTO buckets VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET sum = sum + excluded.sum',
      part,
      bucket,
      stamp - oldStamp,
    )
    file.run(
      'INSERT INTO parts VALUES (?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count',
      part,
      count - oldCount,
    )
  }
}

/** Those of the store's entries that the file has otherwise. */
export function differing(file: Sqlite, part: number, entries: LedgerEntry[]): LedgerEntry[] {
  return entries.filter(([key, bucket, count, stamp]) => {
    const [ownCount, ownStamp] = entryOf(file, part, bucket, key)
    return count !== ownCount || stamp !== ownStamp
  })
}

/** Starts a comparison: gives the buckets whose sums differ from the store's. */
export function differingBuckets(file: Sqlite, part: number, sums: number[]): number[] {
  file.exec('CREATE TEMP TABLE IF NOT EXISTS seen (key TEXT PRIMARY KEY) WITHOUT ROWID; DELETE FROM seen')
  const own = new Map(file.all<[number, number]>('SELECT bucket, sum FROM buckets WHERE part = ?', part))
  return Array.from({ length: BUCKETS }, (_, bucket) => bucket).filter(
    bucket => (own.get(bucket) ?? 0) !== sums[bucket],
  )
}

/** Goes on with it, for some of the store's entries in those buckets. */
export function compare(file: Sqlite, part: number, entries: LedgerEntry[]): LedgerEntry[] {
  file.run('INSERT OR IGNORE INTO seen SELECT value FROM json_each(?)', JSON.stringify(entries.map(([key]) => key)))
  return differing(file, part, entries)
}

/** Ends it: gives up to `limit` keys that the store no longer has. */
export function unseen(file: Sqlite, part: number, buckets: number[], limit: number): LedgerEntry[] {
  return file.all<LedgerEntry>(
    'SELECT key, bucket, 0, 0 FROM ledger WHERE part = ? AND bucket IN (SELECT value FROM json_each(?)) AND key NOT IN seen LIMIT ?',
    part,
    JSON.stringify(buckets),
    limit,
  )
}

function entryOf(file: Sqlite, part: number, bucket: number, key: string): [count: number, stamp: number] {
  return (
    file.get<[number, number]>(
      'SELECT count, stamp FROM ledger WHERE part = ? AND bucket = ? AND key = ?',
      part,
      bucket,
      key,
    ) ?? [0, 0]
  )
}
