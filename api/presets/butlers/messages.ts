import type { Category } from '../../contract/answers.ts'
import { type Catalog, column, type ExtrasPlace, type Layout, lookup, type TableName } from '../../core/description.ts'

export const messages: Category = { name: 'messages', label: 'Messages', icon: 'message' }

export const DASHBOARD_MESSAGES = { schema: 'public', name: 'dashboard_messages' }
const CONVERSATIONS = { schema: 'public', name: 'dashboard_conversations' }

/** Where Butlers keeps the tools that a reply called, in the versions that do. */
export function toolCallsOf(table: TableName, catalog: Catalog): ExtrasPlace | undefined {
  return catalog.has(table, 'tool_calls') ? { column: 'tool_calls', holds: 'tool calls' } : undefined
}

/** The chats of the current Butlers dashboard, with every butler. */
export const dashboardMessages: Layout = {
  tables: [DASHBOARD_MESSAGES, CONVERSATIONS],
  describe: catalog =>
    catalog.has(DASHBOARD_MESSAGES)
      ? [
          {
            table: DASHBOARD_MESSAGES,
            id: 'id',
            title: column('content'),
            titleIsProse: true,
            fields: [],
            time: 'created_at',
            owner: lookup('conversation_id', CONVERSATIONS, 'butler_name'),
            conversation: {
              row: 'message',
              session: 'conversation_id',
              role: column('role'),
              extras: toolCallsOf(DASHBOARD_MESSAGES, catalog),
              summary: { table: CONVERSATIONS, key: 'id', began: 'created_at' },
            },
          },
        ]
      : [],
}
