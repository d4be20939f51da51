import type { Category } from '../contract.ts'
import { column } from '../postgres/description.ts'
import type { Layout } from './table-source.ts'

export const messages: Category = { name: 'messages', label: 'Messages', icon: 'message' }

export const DASHBOARD_MESSAGES = { schema: 'public', name: 'dashboard_messages' }
const CONVERSATIONS = { schema: 'public', name: 'dashboard_conversations' }

/** The chats of the current Butlers dashboard, with every butler. */
export const dashboardMessages: Layout = {
  tables: [DASHBOARD_MESSAGES, CONVERSATIONS],
  hasMessages: true,
  shared: true,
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
            butler: { kind: 'lookup', column: 'conversation_id', table: CONVERSATIONS, key: 'id', text: 'butler_name' },
            alsoReads: [CONVERSATIONS],
            conversation: {
              row: 'message',
              session: 'conversation_id',
              role: column('role'),
              summary: {
                table: CONVERSATIONS,
                where: 'id = conversation.session',
                createdAt: `least(date_part('epoch', created_at), conversation.first)`,
              },
            },
          },
        ]
      : [],
}
