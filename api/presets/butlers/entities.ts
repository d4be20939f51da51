import {
  type Catalog,
  column,
  type Condition,
  type TableDescription,
  type TableName,
  type Text,
  lookup,
} from '../../core/description.ts'
import { type ButlerCategory, timeOf } from './category.ts'

export const entities: ButlerCategory = {
  name: 'entities',
  label: 'Entities',
  icon: 'box',
  owner: 'general',
  kind: 'entity',
  layout({ schema }) {
    const candidates = [
      { schema, name: 'entities' },
      { schema, name: 'collection_items' },
    ]
    const collections = { schema, name: 'collections' }
    return {
      tables: [...candidates, collections],
      // Butlers' table of people is called `entities` too, but has no `data`.
      describe: catalog =>
        candidates.filter(table => catalog.has(table, 'data')).map(table => items(catalog, table, collections)),
    }
  },
}

function items(catalog: Catalog, table: TableName, collections: TableName): TableDescription {
  const collected = catalog.has(table, 'collection_id') && catalog.has(collections)
  const titles: Text[] = [
    ...catalog.existing(table, ['title']).map(column),
    { kind: 'member', column: 'data', path: ['title'] },
    { kind: 'member', column: 'data', path: ['name'] },
  ]
  if (collected) titles.push(lookup('collection_id', collections, 'name'))
  return {
    table,
    id: 'id',
    title: { kind: 'first', parts: titles },
    fields: [column('data')],
    meta: catalog.has(table, 'tags') ? [{ kind: 'tags', column: 'tags' }] : [],
    time: timeOf(catalog, table),
    where: collected ? notPrivate(catalog, table, collections) : [],
  }
}

/** A collection is private when it is marked so, and when any item in it is a possession. */
function notPrivate(catalog: Catalog, table: TableName, collections: TableName): Condition[] {
  const withPossession = {
    table,
    column: 'collection_id',
    where: [{ column: 'data', hasMember: 'possession_profile' }],
  }
  const marked = { table: collections, column: 'id', where: [{ column: 'custody_private', isOneOf: ['true'] }] }
  const lists = catalog.has(collections, 'custody_private') ? [withPossession, marked] : [withPossession]
  return lists.map(isIn => ({ not: { column: 'collection_id', isIn } }))
}
