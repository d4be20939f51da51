import { column } from '../postgres/description.ts'
import type { ButlerCategory } from './butler-category.ts'

export const entities: ButlerCategory = {
  name: 'entities',
  label: 'Entities',
  icon: 'box',
  owner: 'general',
  layout(schema) {
    const table = { schema, name: 'entities' }
    return {
      tables: [table],
      describe: catalog => catalog.find(table)
        ? [{
            table,
            id: 'id',
            title: column('title'),
            fields: [column('data')],
            meta: [{ kind: 'tags', column: 'tags' }],
            time: 'updated_at',
            link: '/butlers/{butler}/entities/{id}',
          }]
        : [],
    }
  },
}
