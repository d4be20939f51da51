// From the values that a store has read to a row as search sees it.
import type { SecretNames } from '../text/secrets.ts'
import { type Leaf, leavesOf, type TableDescription, textsOf } from './description.ts'
import { filterKeysOf, type TableFilter } from './filters.ts'
import { isTooLong, withinLimit } from './limits.ts'
import { nameOf, readLeaf, readTexts, type Row, type StoredChild, type StoredValue } from './row.ts'

export interface RowValues extends Pick<
  Row,
  'id' | 'knownId' | 'isInactive' | 'time' | 'owner' | 'linkValues' | 'extras' | 'record' | 'details'
> {
  /** For a leaf of its texts or of its subtitle. */
  valueOf(leaf: Leaf): StoredValue
  /** For each child table, its rows as a JSON array of arrays, and how those become its rows, newest first. */
  children: { json: string | null; rowsOf(cells: (string | null)[][]): StoredChild[] }[]
  /** In the order of its table's filters. */
  filterTexts: (string | null)[]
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
  const { id, time, owner, extras, record, details, valueOf, knownId } = values
  const filterKeys = filters.map(({ name, type }, at) => {
    const text = values.filterTexts[at] ?? null
    return [name, text === null ? null : (filterKeysOf(type, [text])[0] ?? null)]
  })
  const subtitle = (description.subtitle ?? []).map(part => ({
    name: part.map(nameOf).join(' '),
    text: part.flatMap(leaf => readLeaf(leaf, valueOf(leaf), secrets).text || []).join(' '),
  }))
  const children = values.children.map(({ json, rowsOf }) => rowsOf(JSON.parse(withinLimit(json ?? '[]', 'json'))))
  const texts = textsOf(description)
    .flatMap(leavesOf)
    .map(leaf => valueOf(leaf).text)
  return {
    id,
    knownId,
    number: description.number && (valueOf(description.number).text ?? ''),
    isInactive: values.isInactive,
    time,
    ...readTexts(description, valueOf, children, secrets),
    owner,
    extras,
    message: messageOf(values, description),
    filterKeys: filterKeys.length > 0 ? Object.fromEntries(filterKeys) : undefined,
    subtitle: subtitle.length > 0 ? subtitle : undefined,
    linkValues: Object.assign({}, values.linkValues, { id: knownId ?? id }),
    isCut: [...texts, ...values.children.map(({ json }) => json)].some(isTooLong),
    record: record && withinLimit(record, 'json'),
    details: details && withinLimit(details, 'json'),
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
