// One sync: finds the rows that differ from the store's, and reads those. A build is a sync of an empty index.
import type { Call } from '../core/call.ts'
import type { Row } from '../core/row.ts'
import { inSlices, yieldIfDue } from '../core/slices.ts'
import { BUCKETS, type RowVersion, type Sync } from '../core/tracking.ts'
import { Bitset } from './bitset.ts'
import type { LiveSegment } from './merging.ts'
import type { Segment } from './segment.ts'

/** The index that is being synced. */
export interface SyncTarget {
  readonly segments: LiveSegment[]
  /** It takes no more ids than this. */
  mostRows: number
  /** Told how many ids are about to be read. It may wait for its turn, or refuse. */
  admit<Value>(count: number, read: () => Promise<Value>): Promise<Value>
  add(version: RowVersion, rows: Row[]): Promise<void>
  /** Publishes what has been added, and takes these ids and these rows out. */
  commit(goneIds: string[], goneRows?: Map<Segment, Bitset>): Promise<void>
}

const FIRST_BATCH = 200
const LARGEST_BATCH = 1000
const BATCH_CHARACTERS = 400_000

export async function sync(store: Sync, index: SyncTarget, call: Call): Promise<void> {
  if (index.segments.length === 0) return compare(store, index, undefined, call)
  const changes = await store.changes()
  if (changes) {
    const changed = changes.versions.filter(version => !isIndexed(index.segments, version))
    if (changed.length > 0) await index.commit(await readRows(store, index, [changed], changed.length, call))
    // A deleted row leaves no trace but in the count.
    if (changes.count === totalCount(index.segments)) return
  }
  const of = changes ? 'counts' : 'stamps'
  const [theirs, own] = await Promise.all([store.checksums(of), checksums(index.segments, of, call)])
  const buckets = theirs.flatMap((sum, bucket) => (sum === own[bucket] ? [] : bucket))
  if (buckets.length > 0) await compare(store, index, buckets, call)
}

/** Makes the index have just the store's versions, in these buckets or in all. */
async function compare(store: Sync, index: SyncTarget, buckets: number[] | undefined, call: Call): Promise<void> {
  const { segments } = index
  const { size, batches } = await store.versions(buckets, index.mostRows + 1)
  if (segments.length === 0) return index.commit(await readRows(store, index, batches, size, call))

  const unconfirmed = new Map(segments.map(own => [own.segment, rowsInBuckets(own, buckets)]))
  const changed: RowVersion[] = []
  for (const batch of batches) {
    await yieldIfDue(call)
    for (const version of batch) {
      // Files of several processes can have a row twice. Only the first is confirmed.
      const found = findVersion(segments, version)
      if (found) unconfirmed.get(found.segment)?.delete(found.row)
      else changed.push(version)
    }
  }
  await index.commit(await readRows(store, index, [changed], changed.length, call), unconfirmed)
}

/** Gives the ids that are gone. */
function readRows(
  store: Sync,
  index: SyncTarget,
  batches: Iterable<RowVersion[]>,
  size: number,
  call: Call,
): Promise<string[]> {
  const gone: string[] = []
  const ids = (function* () {
    for (const batch of batches) {
      for (const [id, , count] of batch) {
        if (count > 0) yield id
        else gone.push(id)
      }
    }
  })()
  const readNext = (most: number): ReturnType<typeof readBatch> => {
    const reading = readBatch(store, take(ids, most))
    reading.catch(() => {})
    return reading
  }

  return index.admit(size, async () => {
    for (let batch = await readNext(FIRST_BATCH); batch.asked.length > 0;) {
      const { asked, rows, versions } = batch
      const characters = [...rows.values()].flat().reduce((sum, row) => sum + lengthOf(row), 1)
      // The store works on the next batch meanwhile.
      const next = readNext(
        Math.ceil(Math.min((BATCH_CHARACTERS * asked.length) / characters, 4 * asked.length, LARGEST_BATCH)),
      )
      for (const id of asked) {
        await yieldIfDue(call)
        const version = versions.get(id)
        if (version) await index.add(version, rows.get(id) ?? [])
        else gone.push(id)
      }
      batch = await next
    }
    return gone
  })
}

async function readBatch(
  store: Sync,
  asked: string[],
): Promise<{ asked: string[]; rows: Map<string, Row[]>; versions: Map<string, RowVersion> }> {
  const read = asked.length > 0 ? await store.read(asked) : { rows: [], versions: [] }
  const rows = new Map<string, Row[]>()
  for (const row of read.rows) rows.set(row.id, [...(rows.get(row.id) ?? []), row])
  return { asked, rows, versions: new Map(read.versions.map(version => [version[0], version])) }
}

function take(ids: Iterator<string>, most: number): string[] {
  const taken: string[] = []
  for (let next; taken.length < most && !(next = ids.next()).done;) taken.push(next.value)
  return taken
}

function lengthOf({ title, fields }: Row): number {
  return fields.reduce((sum, { text }) => sum + text.length, title.length)
}

function isIndexed(segments: LiveSegment[], version: RowVersion): boolean {
  const [id, , count] = version
  if (count > 0) return findVersion(segments, version) !== undefined
  return !segments.some(({ segment, live }) => segment.ids.findAll(id).some(row => live.has(row)))
}

function findVersion(
  segments: LiveSegment[],
  [id, , count, stamp]: RowVersion,
): { segment: Segment; row: number } | undefined {
  for (const { segment, live } of segments) {
    const { counts, stamps } = segment.data.rows
    const row = segment.ids.findAll(id).find(own => live.has(own) && counts[own] === count && stamps[own] === stamp)
    if (row !== undefined) return { segment, row }
  }
  return undefined
}

function rowsInBuckets({ segment, live }: LiveSegment, buckets: number[] | undefined): Bitset {
  if (!buckets) return live.clone()
  const wanted = Bitset.empty(BUCKETS)
  for (const bucket of buckets) wanted.add(bucket)
  const rows = Bitset.empty(segment.size)
  for (let row = 0; row < segment.size; row++) if (wanted.has(segment.data.rows.buckets[row] as number)) rows.add(row)
  return rows.and(live)
}

function totalCount(segments: LiveSegment[]): number {
  let total = 0
  for (const { segment, live } of segments) {
    const { counts } = segment.data.rows
    for (let row = 0; row < counts.length; row++) if (live.has(row)) total += counts[row] as number
  }
  return total
}

async function checksums(segments: LiveSegment[], of: 'counts' | 'stamps', call: Call): Promise<Float64Array> {
  const sums = new Float64Array(BUCKETS)
  for (const { segment, live } of segments) {
    const { buckets, [of]: values } = segment.data.rows
    const add = (row: number): void => {
      const bucket = buckets[row] as number
      if (live.has(row)) sums[bucket] = (sums[bucket] as number) + (values[row] as number)
    }
    await inSlices(segment.size, add, call)
  }
  return sums
}
