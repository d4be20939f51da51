import { column } from '../postgres/description.ts'
import type { ButlerCategory } from './butler-category.ts'

export const sessions: ButlerCategory = {
  name: 'sessions',
  label: 'Sessions',
  icon: 'clock',
  layout({ schema }) {
    const table = { schema, name: 'sessions' }
    return {
      tables: [table],
      kind: 'fact',
      hasMessages: true,
      describe: catalog => [
        {
          table,
          id: 'id',
          title: column('prompt'),
          titleIsProse: true,
          fields: [column('result')],
          time: 'started_at',
          conversation: { row: 'exchange', ended: catalog.existing(table, ['completed_at'])[0] },
        },
      ],
    }
  },
}
