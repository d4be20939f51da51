// What the index takes from a row.
import { namesOf } from '../core/extras.ts'
import { passagesOf } from '../core/passages.ts'
import type { Row } from '../core/row.ts'
import { digestOf, searchedFieldsOf } from '../core/searched-fields.ts'
import type { Table } from '../core/source.ts'
import type { RowVersion } from '../core/tracking.ts'
import { EXTRAS_KIND, FIELDS, hasKind, type SearchedField } from '../text/fields.ts'
import { foldCase } from '../text/literal.ts'
import { idKey, LONGEST_NAME, nameHash } from '../text/names.ts'
import { furtherTermsOf, splitIntoTerms } from '../text/terms.ts'
import type { IndexedRow, SegmentBuilder } from './segment-builder.ts'
import { KEY_COLUMN } from './segment.ts'

export const COLUMNS = {
  /** The row's id as it is, which every segment has. */
  key: KEY_COLUMN,
  /** The `idKey` of its id, and of its number. The first is for links alone if it has both. */
  id: 'id',
  number: 'number',
  inactive: 'inactive',
  owner: 'owner',
  session: 'session',
  role: 'role',
  ended: 'ended',
  replied: 'replied',
  /** As JSON. */
  extras: 'extras',
  /** Set for a row with a value past the limit. */
  isCut: 'is cut',
  filter: (name: string): string => `filter ${name}`,
}

/** Adds an id. It has one row; or none, if only its version is left; or several, if the table's key is not unique. */
export function addRow(
  builder: SegmentBuilder,
  table: Table,
  version: RowVersion,
  rows: Row[],
  withPassages = false,
): void {
  const [row] = rows
  const fields = rows.flatMap(searchedFieldsOf)
  const extras = row?.extras ? namesOf(row.extras).map((text): SearchedField => ({ kind: EXTRAS_KIND, text })) : []
  const children = new Map<string | undefined, number>([[undefined, 0]])
  const names = new Set<number>()
  for (const { kind, text: original, child } of [...fields, ...extras]) {
    const text = foldCase(original)
    if (!children.has(child)) children.set(child, children.size)
    splitIntoTerms(text, (piece, isWord) => builder.addTerm(builder.numberOfPiece(piece, isWord), isWord))
    if (hasKind(FIELDS.shown | FIELDS.extras, kind))
      for (const term of furtherTermsOf(original, text)) builder.addTerm(builder.numberOf(term), true)
    builder.endField(kind, children.get(child) as number)
    // Running text is nobody's name.
    const mayBeName = table.proseTitle === undefined && hasKind(FIELDS.shown | FIELDS.anyTitle, kind)
    if (mayBeName && text.length <= LONGEST_NAME) names.add(nameHash(text))
  }
  const passages = withPassages ? rows.flatMap(own => passagesOf(own, table)) : []
  builder.endRow({
    version,
    isPresent: row !== undefined,
    time: row?.time ?? null,
    digest: digestOf(fields),
    names: [...names],
    columns: row ? columnsOf(row, table) : [],
    childKeys: [...children.keys()].filter(key => key !== undefined),
    passages: passages.map(({ digest, part, child }) => ({ digest, part, child: children.get(child) ?? 0 })),
  })
}

function columnsOf(row: Row, table: Table): IndexedRow['columns'] {
  const { number, knownId, isInactive, owner, message, extras, filterKeys = {}, isCut } = row
  const isExchange = table.conversations?.row === 'exchange'
  const columns: [string, string | false | null | undefined][] = [
    [COLUMNS.id, table.isFoundById && knownId !== undefined && idKey(knownId)],
    [COLUMNS.number, number !== undefined && idKey(number)],
    [COLUMNS.inactive, isInactive && 'yes'],
    [COLUMNS.owner, owner],
    // A row that is a whole conversation has its id for that.
    [COLUMNS.session, !isExchange && message?.session],
    [COLUMNS.role, message?.role],
    [COLUMNS.ended, message?.ended?.toString()],
    [COLUMNS.replied, isExchange && (message?.replied || extras !== undefined) && 'yes'],
    [COLUMNS.extras, extras && JSON.stringify(extras)],
    [COLUMNS.isCut, isCut && 'yes'],
    ...Object.entries(filterKeys).map(([name, key]): [string, string | null] => [COLUMNS.filter(name), key]),
  ]
  return columns.filter((column): column is [string, string] => typeof column[1] === 'string')
}
