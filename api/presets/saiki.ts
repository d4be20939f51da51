import { fixedLayout } from '../core/description.ts'
import { messages } from './butlers/messages.ts'
import type { Preset } from './preset.ts'

const TABLES = {
  postgres: { messages: 'lists', id: 'id', message: 'item', sessions: 'kv', order: undefined },
  // Its times are whole seconds, so neighbours tie.
  sqlite: {
    messages: 'list_store',
    id: ['key', 'sequence'],
    message: 'value',
    sessions: 'kv_store',
    order: 'sequence',
  },
}

export const saiki: Preset = ({ store, schema }) => {
  const { id, message, sessions, order } = TABLES[store]
  const table = { schema, name: TABLES[store].messages }
  const layout = fixedLayout({
    table,
    id,
    title: { kind: 'message', column: message },
    titleIsProse: true,
    fields: [],
    time: 'created_at',
    where: [{ column: 'key', startsWith: 'messages:' }],
    record: message,
    conversation: {
      row: 'message',
      session: 'key',
      prefix: 'messages:',
      role: { kind: 'member', column: message, path: ['role'] },
      extras: { column: message, holds: 'message' },
      order,
      summary: { table: { schema, name: sessions }, key: 'key', prefix: 'session:', figures: 'value' },
    },
  })
  return [{ category: messages, hasMessages: true, table, layout }]
}
