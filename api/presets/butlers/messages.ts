import type { Category } from '../../contract/answers.ts'
import { writtenSql } from '../../core/dependence.ts'
import {
  type Catalog,
  column,
  type ExtrasPlace,
  type Layout,
  type Lookup,
  lookup,
  type TableName,
} from '../../core/description.ts'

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

/** The names by which a link for messages can refer to their chat. */
export const CHAT_PLACEHOLDERS = ['conversation', 'conversation_id']

/** A chat that is called by the start of its first message is found by that message already. */
const HAS_OWN_TITLE = `title <> '' AND NOT EXISTS (
  SELECT FROM public.dashboard_messages AS message
  WHERE message.conversation_id = dashboard_conversations.id AND message.role = 'user'
    AND starts_with(message.content, btrim(dashboard_conversations.title, '.… ')))`

const ownColumn = (name: string, own: string): Lookup => ({ kind: 'lookup', name, via: [], column: own })

/** Those chats themselves, each found once by its title. */
export const dashboardChats: Layout = {
  tables: dashboardMessages.tables,
  describe: catalog =>
    catalog.has(DASHBOARD_MESSAGES) && catalog.has(CONVERSATIONS, 'title')
      ? [
          {
            table: CONVERSATIONS,
            id: 'id',
            title: column('title'),
            fields: [],
            time: 'created_at',
            where: [writtenSql(HAS_OWN_TITLE, 'public')],
            owner: ownColumn('butler', 'butler_name'),
            linked: CHAT_PLACEHOLDERS.map(name => ownColumn(name, 'id')),
          },
        ]
      : [],
}
