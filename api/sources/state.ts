import { column } from '../postgres/description.ts'
import type { ButlerCategory } from './butler-category.ts'

export const state: ButlerCategory = {
  name: 'state',
  label: 'State',
  icon: 'database',
  layout({ schema }) {
    const table = { schema, name: 'state' }
    return {
      tables: [table],
      kind: 'entity',
      describe: () => [
        {
          table,
          id: 'key',
          title: column('key'),
          fields: [{ kind: 'column', column: 'value', secretBy: 'key' }],
          time: 'updated_at',
        },
      ],
    }
  },
}
