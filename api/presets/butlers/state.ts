import { column } from '../../core/description.ts'
import type { ButlerCategory } from './category.ts'

export const state: ButlerCategory = {
  name: 'state',
  label: 'State',
  icon: 'database',
  kind: 'entity',
  layout({ schema }) {
    const table = { schema, name: 'state' }
    return {
      tables: [table],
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
