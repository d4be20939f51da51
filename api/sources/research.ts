import { column } from '../postgres/description.ts'
import type { ButlerCategory } from './butler-category.ts'

export const research: ButlerCategory = {
  name: 'research',
  label: 'Research',
  icon: 'book',
  owner: 'health',
  layout(schema) {
    const table = { schema, name: 'research' }
    return {
      tables: [table],
      describe: catalog => catalog.find(table)
        ? [{
            table,
            id: 'id',
            title: column('title'),
            fields: [column('content')],
            meta: [{ kind: 'tags', column: 'tags' }],
            time: 'updated_at',
            link: '/butlers/{butler}/research/{id}',
          }]
        : [],
    }
  },
}
