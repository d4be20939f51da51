import { messages } from './butlers/messages.ts'
import type { Preset } from './preset.ts'

export const saiki: Preset = schema => [
  {
    category: messages,
    hasMessages: true,
    description: {
      table: { schema, name: 'lists' },
      id: 'id',
      title: { kind: 'message', column: 'item' },
      titleIsProse: true,
      fields: [],
      time: 'created_at',
      where: [{ column: 'key', startsWith: 'messages:' }],
      record: 'item',
      conversation: {
        row: 'message',
        session: 'key',
        prefix: 'messages:',
        role: { kind: 'member', column: 'item', path: ['role'] },
        summary: { table: { schema, name: 'kv' }, key: 'key', prefix: 'session:', figures: 'value' },
      },
    },
  },
]
