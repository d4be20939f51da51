// Which conversation each doc of a table belongs to, and what those conversations are like.
import type { Call } from '../../core/call.ts'
import { inSlices } from '../../core/slices.ts'
import { COLUMNS } from '../../index/analysis.ts'
import type { IndexView } from '../../index/view.ts'

/** Conversations go by numbers below `size`. Only the messages that the caller may see count. */
export interface Sessions {
  size: number
  numberOf(doc: number): number
  idOf(session: number): string
  lengthOf(session: number): number
  /** The time of its last message. */
  lastOf(session: number): number | null
}

export async function sessionsOf(view: IndexView, call: Call): Promise<Sessions> {
  if (view.table.conversations?.row === 'exchange') {
    const replied = view.docsOf(({ segment }) => segment.rowsWith(COLUMNS.replied, () => true))
    return {
      size: view.size,
      numberOf: doc => doc,
      idOf: doc => view.idOf(doc),
      lengthOf: doc => (replied.has(doc) ? 2 : 1),
      lastOf: doc => Number(view.valueOf(COLUMNS.ended, doc)) || view.timeOf(doc),
    }
  }

  const ofDocs = new Uint32Array(view.size)
  const byId = new Map<string, number>()
  const sessions: { id: string; length: number; last: number | null }[] = []
  for (const { segment, rows, base } of view.leaves) {
    const values = segment.data.columns[COLUMNS.session]?.numbers
    const ofValues = new Map<number | undefined, number>()
    const add = (row: number): void => {
      if (!rows.has(row)) return
      let number = ofValues.get(values?.[row])
      if (number === undefined) {
        const id = segment.valueOf(COLUMNS.session, row) ?? ''
        number = byId.get(id) ?? sessions.push({ id, length: 0, last: null }) - 1
        byId.set(id, number)
        ofValues.set(values?.[row], number)
      }
      const session = sessions[number] as (typeof sessions)[number]
      const time = segment.timeOf(row)
      session.length++
      if (time !== null && time > (session.last ?? -Infinity)) session.last = time
      ofDocs[base + row] = number
    }
    await inSlices(segment.size, add, call)
  }
  return {
    size: sessions.length,
    numberOf: doc => ofDocs[doc] as number,
    idOf: session => sessions[session]?.id ?? '',
    lengthOf: session => sessions[session]?.length ?? 0,
    lastOf: session => sessions[session]?.last ?? null,
  }
}

/** The time of the newest row, leaving out those that are dated in the future. */
export function newestTimeOf(view: IndexView): number {
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString().replace('Z', '000Z')
  const docs = view.passing({ before: tomorrow })
  const times = view.leaves.map(leaf => {
    const row = view.rowsIn(docs, leaf).next(0)
    return row < 0 ? 0 : (leaf.segment.timeOf(row) ?? 0)
  })
  return Math.max(0, ...times)
}
