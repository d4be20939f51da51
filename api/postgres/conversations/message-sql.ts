import type { Conversation } from '../description.ts'
import { literal } from '../sql.ts'
import type { TableSql } from '../table-sql.ts'

/** One of the messages that each row holds. */
export interface MessagePart {
  text: string
  role: string
  /** Where the index has its terms. */
  terms: 'title' | 'body'
  size: string
}

/** SQL for a table's rows as messages. */
export class MessageSql {
  readonly parts: MessagePart[]
  /** What a conversation's rows have in common. */
  readonly session: string

  constructor(
    readonly table: TableSql,
    readonly conversation: Conversation,
  ) {
    const {
      row,
      description: { title, fields },
    } = table
    const isExchange = conversation.row === 'exchange'
    const roles = isExchange
      ? ['user', 'assistant'].map(role => `${literal(role)}::text`)
      : [row.text(conversation.role).shown]
    this.parts = [title, ...fields].map((text, place) => ({
      text: row.text(text).shown,
      role: roles[place] ?? 'NULL',
      terms: place === 0 ? 'title' : 'body',
      size: row.size([text]),
    }))
    this.session = isExchange ? table.id : row.value(conversation.session)
  }

  /** A conversation's id as it is shown. */
  sessionId(session: string): string {
    return `substr(${session}::text, ${1 + (this.conversation.row === 'message' ? (this.conversation.prefix?.length ?? 0) : 0)})`
  }

  sortId(id: string): string {
    return this.table.row.sortableId(this.table.description.id, id)
  }

  /** The same order as `sortId`, without making text of each id where that is not needed. */
  idOrder(id: string): string {
    return this.#quickOrder(this.table.description.id, id)
  }

  /** Brings each conversation's rows together. */
  sessionOrder(session: string): string {
    const { conversation, table } = this
    return this.#quickOrder(conversation.row === 'message' ? conversation.session : table.description.id, session)
  }

  #quickOrder(column: string, value: string): string {
    const { catalog, description, row } = this.table
    const { type } = catalog.column(description.table, column)
    return type === 'uuid' || type === 'integer' ? value : row.sortableId(column, value)
  }
}
