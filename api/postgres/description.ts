// What the compiler is told about a table. Names are spelt as in the catalog, without quotes.

export interface TableName {
  schema: string
  name: string
}

/** A piece of text that can be had from a row. */
export type Text =
  /** A column, read by its type. `secretBy` names a column whose value, when a secret name, hides this one. */
  | { kind: 'column'; column: string; secretBy?: string }
  /** A text column, unless it holds this placeholder. */
  | { kind: 'unless'; column: string; placeholder: string }
  /** A column of the row that this row's `column` refers to. */
  | { kind: 'lookup'; column: string; table: TableName; key: string; text: string }
  /** The strings and numbers at any depth under `path` in a JSON column, without their names. */
  | { kind: 'values'; column: string; path: string[] }
  /** A JSON array whose elements are matched one by one. */
  | { kind: 'tags'; column: string; path?: string[] }
  /** The string or number at `path` in a JSON column. */
  | { kind: 'member'; column: string; path: string[] }
  /** The text of a chat message in a `jsonb` column: its `content`, or the parts of that which are text. */
  | { kind: 'message'; column: string }
  /** The parts that are not empty, with a space between them. */
  | { kind: 'joined'; parts: Text[] }
  /** The first part that is not empty. */
  | { kind: 'first'; parts: Text[] }

/** Rows of another table whose text counts as their parent's, as notes do for a contact. */
export interface ChildDescription {
  table: TableName
  /** What a preview calls these rows. Default: the table's name. */
  label?: string
  /** The column that holds the parent's id. */
  parent: string
  /** SQL that gives the parent's id in its place, for rows that name their parent in another way. */
  parentSql?: string
  fields: Text[]
  time?: string
  where?: string
}

export type Lookup = Extract<Text, { kind: 'lookup' }>

/** How a table's rows make up conversations. */
export type Conversation =
  /** A row is a whole one: its title is the user's message, and its one field the assistant's. */
  | { row: 'exchange'; ended?: string }
  /** A row is one message, and its title is the text. */
  | {
      row: 'message'
      /** The column that holds the conversation's id, after `prefix`. */
      session: string
      prefix?: string
      role: Text
      /** What another table knows of a conversation, as SQL. Where that is null, it is worked out from the messages. */
      summary: { table: TableName; where: string; createdAt: string; lastActivity?: string; messageCount?: string }
    }

export interface TableDescription {
  table: TableName
  id: string
  title: Text
  /** The title is running text: it has one rank instead of three, is cut short, and is first choice for the excerpt. */
  titleIsProse?: boolean
  fields: Text[]
  meta?: Text[]
  children?: ChildDescription[]
  time?: string
  /** An SQL condition, from this code base or the operator's config file and never from a request. */
  where?: string
  /** The other tables that `where` reads. */
  alsoReads?: TableName[]
  /** Tables that would add to what is found, and that the role may not read. */
  unreadable?: TableName[]
  /** A condition on this table that few rows meet and that `where` looks for in all of them; it gets an index. */
  rare?: string
  /** `where` may change its answer with no commit, as with `now()`, so results are not cached. */
  volatile?: boolean
  /** Columns to return with each row, for its link. */
  returning?: string[]
  /** Whose a row is, where one table holds those of every butler. */
  butler?: Lookup
  /** A JSON column that is the record itself. Only the doors that return whole records read it. */
  record?: string
  conversation?: Conversation
}

export function column(name: string): Text {
  return { kind: 'column', column: name }
}

export function leavesOf(text: Text): Exclude<Text, { parts: Text[] }>[] {
  return 'parts' in text ? text.parts.flatMap(leavesOf) : [text]
}

function columnsOfText(text: Text): string[] {
  return leavesOf(text).flatMap(leaf =>
    leaf.kind === 'column' && leaf.secretBy ? [leaf.column, leaf.secretBy] : leaf.column,
  )
}

/** The columns of its own table that a description reads, not counting its `where`. */
export function columnsOf(description: TableDescription | ChildDescription): string[] {
  const named =
    'parent' in description
      ? [description.parent, ...description.fields.flatMap(columnsOfText)]
      : [description.id, ...textsOf(description).flatMap(columnsOfText), ...otherColumnsOf(description)]
  return [...new Set(description.time ? [...named, description.time] : named)]
}

function otherColumnsOf({ returning = [], butler, record, conversation }: TableDescription): string[] {
  const ofConversation =
    conversation?.row === 'message'
      ? [conversation.session, ...columnsOfText(conversation.role)]
      : [conversation?.ended]
  return [...returning, butler?.column, record, ...ofConversation].filter(name => name !== undefined)
}

/** Every table that a role must be able to read. */
export function tablesOf(description: TableDescription): TableName[] {
  return [
    description.table,
    ...(description.children ?? []).map(child => child.table),
    ...textsOf(description)
      .flatMap(leavesOf)
      .flatMap(text => (text.kind === 'lookup' ? text.table : [])),
    ...(description.alsoReads ?? []),
  ]
}

export function bodyOf(description: TableDescription): Text[] {
  return [...description.fields, ...(description.meta ?? [])]
}

function textsOf(description: TableDescription): Text[] {
  return [description.title, ...bodyOf(description)]
}
