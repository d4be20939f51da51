// What `doctor` and `index` say of a table's vectors. It changes nothing, and sends no text.
import type { Source } from '../../core/source.ts'
import type { Workers } from '../open-file.ts'
import { shownIds } from './shown-rows.ts'

export interface VectorStatus {
  passages: number
  /** Passages that the server would not take. */
  refused: number
  /** Rows that are still to be embedded. */
  waiting: number
  dimensions: number
}

/** Undefined if the file has no vectors of this model. */
export async function vectorStatusOf(
  path: string,
  model: string,
  source: Source,
  tableName: string,
  { vectors, call }: Workers,
): Promise<VectorStatus | undefined> {
  const state = await vectors.run(path, 'vectorState')
  if (state?.model !== model) return undefined
  const waiting = await shownIds(await vectors.run(path, 'waitingIds'), source, tableName, { ...call })
  return { ...(await vectors.run(path, 'passageCounts')), waiting: waiting.length, dimensions: state.dimensions }
}

export function describeVectors(status: VectorStatus | undefined): string {
  if (!status) return 'not embedded by this model yet'
  const { passages, refused, waiting } = status
  return [
    `${passages} passages embedded`,
    ...(waiting > 0 ? [`${waiting} rows to go`] : []),
    ...(refused > 0 ? [`${refused} passages refused by the server, which are tried again`] : []),
  ].join(', ')
}
