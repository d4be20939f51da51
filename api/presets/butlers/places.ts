// The places and organizations that Butlers keeps in one table with its people.
import { column, type Condition, type Layout } from '../../core/description.ts'
import { type ButlerCategory, currentLayoutMarker, type LayoutOptions } from './category.ts'
import { factsAbout, hiddenEntities, PEOPLE } from './contacts.ts'

export const places: ButlerCategory = {
  name: 'places',
  label: 'Places',
  icon: 'tag',
  owner: 'relationship',
  kind: 'entity',
  layout: options => entitiesOfType('place', options),
}

export const organizations: ButlerCategory = {
  name: 'organizations',
  label: 'Organizations',
  icon: 'folder',
  owner: 'relationship',
  kind: 'entity',
  layout: options => entitiesOfType('organization', options),
}

function entitiesOfType(type: string, options: LayoutOptions): Layout {
  const map = currentLayoutMarker(options.schema)
  const isContact: Condition = { column: 'id', isIn: { table: map, column: 'entity_id', where: [] } }
  return {
    tables: [map, PEOPLE, ...['facts', 'entity_facts'].map(name => ({ schema: options.schema, name }))],
    describe: catalog =>
      catalog.has(map)
        ? [
            {
              table: PEOPLE,
              id: 'id',
              title: column('canonical_name'),
              fields: [column('aliases')],
              children: factsAbout(catalog, options),
              time: 'updated_at',
              where: [
                { column: 'entity_type', isOneOf: [type] },
                { not: { any: hiddenEntities(catalog) } },
                ...(type === 'organization' ? [{ not: isContact }] : []),
              ],
            },
          ]
        : [],
  }
}
