import type { Catalog } from '../postgres/catalog.ts'
import { column, type TableDescription, type TableName, type Text } from '../postgres/description.ts'
import { qualified } from '../postgres/sql.ts'
import { type ButlerCategory, timeOf } from './butler-category.ts'

const IS_POSSESSION = `data ? 'possession_profile'`

export const entities: ButlerCategory = {
  name: 'entities',
  label: 'Entities',
  icon: 'box',
  owner: 'general',
  layout({ schema }) {
    const candidates = [
      { schema, name: 'entities' },
      { schema, name: 'collection_items' },
    ]
    const collections = { schema, name: 'collections' }
    return {
      tables: [...candidates, collections],
      kind: 'entity',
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
  if (collected) titles.push({ kind: 'lookup', column: 'collection_id', table: collections, key: 'id', text: 'name' })
  return {
    table,
    id: 'id',
    title: { kind: 'first', parts: titles },
    fields: [column('data')],
    meta: catalog.has(table, 'tags') ? [{ kind: 'tags', column: 'tags' }] : [],
    time: timeOf(catalog, table),
    where: collected ? notPrivate(catalog, table, collections) : undefined,
    rare: collected ? IS_POSSESSION : undefined,
    alsoReads: collected ? [collections] : [],
  }
}

/** A collection is private when it is marked so, and when any item in it is a possession. */
function notPrivate(catalog: Catalog, table: TableName, collections: TableName): string {
  return [
    `SELECT collection_id FROM ${qualified(table)} WHERE ${IS_POSSESSION}`,
    ...(catalog.has(collections, 'custody_private')
      ? [`SELECT id FROM ${qualified(collections)} WHERE custody_private`]
      : []),
  ]
    .map(ids => `(collection_id IN (${ids})) IS NOT TRUE`)
    .join(' AND ')
}
