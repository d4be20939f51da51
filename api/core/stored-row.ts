// From the values that a store has read to a row as search sees it.
import type { SecretNames } from '../text/secrets.ts'
import { type Leaf, leavesOf, type TableDescription } from './description.ts'
import { filterKeysOf, type TableFilter } from './filters.ts'
import { nameOf, readLeaf, readTexts, type Row, type StoredValue } from './row.ts'

export interface RowValues extends Pick<Row, 'id' | 'sortId' | 'time' | 'owner' | 'linkValues' | 'record' | 'details'> {
  /** For a leaf of its texts or of its subtitle. */
  valueOf(leaf: Leaf): StoredValue
  /** For each child table, the values of each row, newest first. */
  children: StoredValue[][][]
  /** In the order of its table's filters. */
  filterTexts: (string | null)[]
  /** The column by which people know it, if it has one. */
  knownId: string | undefined
  session?: string
  role?: string
  ended?: number
}

export function rowOf(
  values: RowValues,
  description: TableDescription,
  filters: TableFilter[],
  secrets: SecretNames,
): Row {
  const { id, sortId, time, owner, record, details, valueOf, knownId } = values
  const filterKeys = filters.map(({ name, type }, at) => {
    const text = values.filterTexts[at] ?? null
    return [name, text === null ? null : (filterKeysOf(type, [text])[0] ?? null)]
  })
  const subtitle = (description.subtitle ?? []).map(leaf => ({
    name: nameOf(leaf),
    text: readLeaf(leaf, valueOf(leaf), secrets).text,
  }))
  return {
    id,
    sortId,
    time,
    ...readTexts(description, knownId ?? '', valueOf, values.children, secrets),
    owner,
    message: messageOf(values, description),
    filterKeys: filterKeys.length > 0 ? Object.fromEntries(filterKeys) : undefined,
    subtitle: subtitle.length > 0 ? subtitle : undefined,
    linkValues: Object.assign({}, values.linkValues, { id: knownId ?? id }),
    record,
    details,
  }
}

function messageOf(
  { id, session = '', role, ended, valueOf }: RowValues,
  { conversation, fields }: TableDescription,
): Row['message'] {
  if (!conversation) return undefined
  if (conversation.row === 'message') return { session, role }
  return { session: id, ended, replied: fields.flatMap(leavesOf).some(leaf => valueOf(leaf).text !== null) }
}
