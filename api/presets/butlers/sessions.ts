import { column } from '../../core/description.ts'
import type { ButlerCategory } from './category.ts'
import { toolCallsOf } from './messages.ts'

export const sessions: ButlerCategory = {
  name: 'sessions',
  label: 'Sessions',
  icon: 'clock',
  kind: 'fact',
  hasMessages: true,
  layout({ schema }) {
    const table = { schema, name: 'sessions' }
    return {
      tables: [table],
      describe: catalog => [
        {
          table,
          id: 'id',
          title: column('prompt'),
          titleIsProse: true,
          fields: [column('result')],
          // Not in `fields`, which hold the assistant's reply.
          meta: catalog.existing(table, ['error']).map(column),
          time: 'started_at',
          conversation: {
            row: 'exchange',
            ended: catalog.existing(table, ['completed_at'])[0],
            extras: toolCallsOf(table, catalog),
          },
        },
      ],
    }
  },
}
