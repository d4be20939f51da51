import type { Category } from '../contract/answers.ts'
import {
  type Catalog,
  column,
  type Condition,
  type Layout,
  type TableDescription,
  type TableName,
  type Text,
} from '../core/description.ts'
import { entities } from './butlers/entities.ts'
import type { Preset } from './preset.ts'

const facts: Category = { name: 'facts', label: 'Facts', icon: 'file' }

const ENTITY = {
  type: 'type',
  meta: 'derived_from',
  time: 'updated_at',
  details: ['hash', 'previous_hash', 'version', 'created_at', 'updated_at', 'group_id', 'derived_from'],
}
const ITEM = {
  type: '_type',
  meta: 'metadata',
  time: 'canonical_at',
  details: ['metadata', 'integrity_hash', 'realized_at', 'canonical_at', 'fidelity'],
}

const OWN_NAME: Text = {
  kind: 'first',
  parts: ['name', 'title', 'label', 'subject', 'description', 'summary', 'text'].map(member => ({
    kind: 'member',
    column: 'data',
    path: [member],
  })),
}
/** Every request leaves these two, with the text of records that may since have been forgotten or amended. */
const IS_NO_AUDIT: Condition = { not: { column: '_type', isOneOf: ['Action', 'ActionResult'] } }
/** Forgetting a record leaves an empty entity of this type in its place. */
const IS_NO_TOMBSTONE: Condition = { not: { column: 'type', isOneOf: ['Tombstone'] } }

export const memogarden: Preset = ({ store, schema, includesAudit }) => {
  const [entity, item] = ['entity', 'item'].map(name => ({ schema, name })) as [TableName, TableName]
  const layoutOf = (table: TableName, columns: typeof ENTITY, other: TableName, where: Condition[]): Layout => ({
    tables: [table, other],
    describe(catalog) {
      // Each of its two files has one of the tables.
      const isInOtherFile = store === 'sqlite' && !catalog.has(table) && catalog.has(other)
      return isInOtherFile ? [] : [describe(table, columns, where, catalog)]
    },
  })
  return [
    {
      category: entities,
      kind: 'entity',
      uuidPrefix: 'core_',
      table: entity,
      layout: layoutOf(entity, ENTITY, item, [IS_NO_TOMBSTONE]),
    },
    {
      category: facts,
      kind: 'fact',
      table: item,
      layout: layoutOf(item, ITEM, entity, includesAudit ? [] : [IS_NO_AUDIT]),
    },
  ]
}

function describe(table: TableName, columns: typeof ENTITY, where: Condition[], catalog: Catalog): TableDescription {
  return {
    table,
    id: 'uuid',
    title: column(columns.type),
    name: OWN_NAME,
    fields: [column('data')],
    meta: [column(columns.meta)],
    time: columns.time,
    where: [{ column: 'superseded_by', isNull: true }, ...where],
    record: 'data',
    details: catalog.existing(table, columns.details),
  }
}
