// A source as data: where its rows are, and which of their texts are searched. Names are spelt as in the catalog.

import type { Markup } from '../text/formats/formats.ts'

export interface TableName {
  schema: string
  name: string
}

/** A piece of text that can be had from a row. */
export type Text =
  | Leaf
  /** The parts that are not empty, with a space between them. */
  | { kind: 'joined'; parts: Text[] }
  /** The first part that is not empty. */
  | { kind: 'first'; parts: Text[] }

export type Leaf =
  /** A column, read by its type. `secretBy` names a column whose value, when a secret name, hides this one. */
  | { kind: 'column'; column: string; secretBy?: string; markup?: Markup; choices?: Choices }
  /** A text column, unless it holds this placeholder. */
  | { kind: 'unless'; column: string; placeholder: string }
  | Lookup
  /** The strings and numbers at any depth under `path` in a JSON column, without their names. */
  | { kind: 'values'; column: string; path: string[] }
  /** A JSON array whose elements are matched one by one. */
  | { kind: 'tags'; column: string; path?: string[] }
  /** The string or number at `path` in a JSON column. */
  | { kind: 'member'; column: string; path: string[] }
  /** The text of a chat message in a JSON column: its `content`, or the parts of that which are text. */
  | { kind: 'message'; column: string }

/** A foreign key: these columns hold the `key` of a row of `table`. */
export interface Reference {
  columns: string[]
  table: TableName
  key: string[]
  /** A row that fails these is as good as absent, as a deleted one is. */
  where?: Condition[]
}

/** A column of the row that this one leads to, by one foreign key after another. */
export interface Lookup {
  kind: 'lookup'
  name: string
  via: Reference[]
  column: string
  markup?: Markup
  choices?: Choices
}

/** What people call a column's values, and what is stored for each. */
export type Choices = Record<string, string>

/** A column that is taken whole, of the row itself or of one that it refers to. */
export type Value = Extract<Leaf, { kind: 'column' | 'lookup' }>

/** A test of a row. One that comes out as null has failed, and so its `not` passes. */
export type Condition =
  | { column: string; isOneOf: string[] }
  | { column: string; isNull: true; member?: string }
  | { column: string; startsWith: string }
  | { column: string; hasMember: string }
  | { column: string; isIn: { table: TableName; column: string; where: Condition[] } }
  | { not: Condition }
  | { any: Condition[] }
  | { all: Condition[] }
  | WrittenSql

/** From the operator's settings, and never from a request. */
export interface WrittenSql {
  sql: string
  /** The tables that it names, if that is known. */
  reads?: TableName[]
}

/** Rows of another table whose text counts as their parent's, as notes do for a contact. */
export interface ChildDescription {
  table: TableName
  /** What a preview calls these rows. Default: the table's name. */
  label?: string
  /** The columns that hold the parent's id. With `through`, one holds `prefix`, the `key` of a row there that does, and perhaps `:` and more. */
  parent: string | string[]
  through?: { table: TableName; prefix: string; key: string; parent: string }
  fields: Leaf[]
  time?: string
  where?: Condition[]
  /** Who sees a row, with `:name` for the caller's values. */
  visible?: WrittenSql
  /** A row counts only where each of these values equals its parent's, as a tenant's key must. */
  shares?: { own: Value; parents: Value }[]
}

/** A JSON column with messages' attachments and tools: in a whole chat message, or as a list of `{name, result?}`. */
export interface ExtrasPlace {
  column: string
  holds: 'message' | 'tool calls'
}

/** How a table's rows make up conversations. */
export type Conversation =
  /** A row is a whole one: its title is the user's message, and its one field the assistant's. */
  | { row: 'exchange'; ended?: string; extras?: ExtrasPlace }
  /** A row is one message, and its title is the text. */
  | {
      row: 'message'
      /** The column that holds the conversation's id, after `prefix`. */
      session: string
      prefix?: string
      role: Leaf
      extras?: ExtrasPlace
      /** A column that orders a conversation's messages, where their times do not. */
      order?: string
      /** A table with a row for each conversation, whose `key` is `prefix` and the id. */
      summary: {
        table: TableName
        key: string
        prefix?: string
        /** A column with the time at which it began. */
        began?: string
        /** A JSON column with `createdAt`, `lastActivity` and `messageCount`. */
        figures?: string
      }
    }

export interface TableDescription {
  table: TableName
  /** With several columns, a row's id is a JSON array of their texts. */
  id: string | string[]
  /** People know its rows by their ids, so `smart` finds them by those. */
  isFoundById?: boolean
  /** One of its searched values, which people know a row by in place of its id. */
  number?: Value
  title: Text
  /** The title is running text: it has one rank instead of three, is cut short, and is first choice for the excerpt. */
  titleIsProse?: boolean
  /** What a result is called, if the title only says what kind of row it is. It is searched as a field. */
  name?: Text
  fields: Text[]
  meta?: Text[]
  /** Shown with a result, and not searched. */
  subtitle?: Value[][]
  /** The placeholders of its link that are in other tables. */
  linked?: Lookup[]
  filters?: { name: string; value: Value }[]
  children?: ChildDescription[]
  time?: string
  where?: Condition[]
  /** Who sees a row, with `:name` for the caller's values. */
  visible?: WrittenSql
  /** The rows that come below others that fit as well. */
  inactive?: WrittenSql
  /** Text that the settings name and the database lacks. The rest is searched. */
  missing?: { name: string; problem: string; fix?: string }[]
  /** Tables that would add to what is found, and that the role may not read. */
  unreadable?: TableName[]
  /** Whose a row is, where one table holds those of every butler. */
  owner?: Lookup
  /** A JSON column that is the record itself. Only the endpoints that return whole records read it. */
  record?: string
  /** Columns that go with the record. */
  details?: string[]
  conversation?: Conversation
}

/** What a database has, as far as a layout needs to know. */
export interface Catalog {
  has(table: TableName, ...columns: string[]): boolean
  /** Those of `columns` that the table has. */
  existing(table: TableName, columns: string[]): string[]
  /** It fails, with a message for the operator, if there is no such column. */
  column(table: TableName, name: string): object
  isReadable(table: TableName): boolean
  references(table: TableName): Reference[]
}

/** Where a source's rows may be, and how to read those tables that turn out to exist. */
export interface Layout {
  tables: TableName[]
  /** The tables that foreign keys lead to from those, as far as this catalog shows. */
  referredTables?(catalog: Catalog): TableName[]
  describe(catalog: Catalog): TableDescription[]
}

export function column(name: string): Leaf {
  return { kind: 'column', column: name }
}

/** The column `name` of the row of `table` whose `id` is in this row's `referrer`. */
export function lookup(referrer: string, table: TableName, name: string): Lookup {
  return { kind: 'lookup', name: referrer, via: [{ columns: [referrer], table, key: ['id'] }], column: name }
}

/** The layout of a source whose one table has to be there. */
export function fixedLayout(description: TableDescription): Layout {
  return { tables: tablesOf(description), describe: () => [description] }
}

export function leavesOf(text: Text): Leaf[] {
  return 'parts' in text ? text.parts.flatMap(leavesOf) : [text]
}

/** The title, the body and the tags, in that order. */
export function textsOf(description: TableDescription): Text[] {
  return [description.title, ...bodyOf(description), ...(description.meta ?? [])]
}

export function bodyOf({ name, fields }: TableDescription): Text[] {
  return name ? [...fields, name] : fields
}

/** The column by which people know a row: its key, or the part of its key that is called `id`. */
export function knownIdOf({ id }: TableDescription): string | undefined {
  const columns = [id].flat()
  return columns.length === 1 ? columns[0] : columns.find(name => name === 'id')
}

/** Those that decide whether a row is found, and that an index therefore has to follow. */
export function lookupsOf(description: TableDescription): Lookup[] {
  const { owner, filters = [] } = description
  const leaves = [...textsOf(description).flatMap(leavesOf), ...filters.map(({ value }) => value)]
  return [...leaves.filter(leaf => leaf.kind === 'lookup'), ...(owner ? [owner] : [])]
}

export function lookupsOfChild({ fields, shares = [] }: ChildDescription): Lookup[] {
  return [...fields, ...shares.map(({ own }) => own)].filter(leaf => leaf.kind === 'lookup')
}

/** The foreign keys that searched text and filters come through, its children's included. */
export function referencesOf(description: TableDescription): Reference[] {
  return [...lookupsOf(description), ...(description.children ?? []).flatMap(lookupsOfChild)].flatMap(({ via }) => via)
}

/** The tables that a row's text and filters come from, its own first. */
export function textTablesOf(description: TableDescription): TableName[] {
  return [
    description.table,
    ...(description.children ?? []).flatMap(({ table, through }) => (through ? [table, through.table] : table)),
    ...lookupsOf(description).flatMap(tablesOnTheWay),
    ...(description.children ?? []).flatMap(lookupsOfChild).flatMap(tablesOnTheWay),
  ]
}

/** Every table that a role must be able to read. */
export function tablesOf(description: TableDescription): TableName[] {
  const { conversation, subtitle = [], linked = [] } = description
  const summaries = conversation?.row === 'message' ? [conversation.summary.table] : []
  const shown = [...subtitle.flat(), ...linked].flatMap(tablesOnTheWay)
  const conditions = [...hidingConditionsOf(description), ...textConditionsOf(description)]
  return [...textTablesOf(description), ...shown, ...conditions.flatMap(tablesIn), ...summaries]
}

/** Those that decide which rows and children a caller sees. */
export function hidingConditionsOf(description: TableDescription): Condition[] {
  return [description, ...(description.children ?? [])].flatMap(({ where = [], visible = [] }) => where.concat(visible))
}

/** Those that decide what an index holds of a row. */
export function textConditionsOf(description: TableDescription): Condition[] {
  return referencesOf(description)
    .flatMap(({ where = [] }) => where)
    .concat(description.inactive ?? [])
}

export function hasRules(description: TableDescription): boolean {
  return [description, ...(description.children ?? [])].some(({ visible }) => visible)
}

/** Without what can change and leave its index as it is. */
export function asIndexed(description: TableDescription): TableDescription {
  const children = description.children?.map(child => ({ ...child, visible: undefined }))
  return { ...description, children, subtitle: undefined, linked: undefined, visible: undefined, missing: undefined }
}

function tablesOnTheWay(value: Leaf): TableName[] {
  return value.kind === 'lookup' ? value.via.map(({ table }) => table) : []
}

export function tablesIn(condition: Condition): TableName[] {
  return testsIn(condition).flatMap(test => ('isIn' in test ? test.isIn.table : ('sql' in test && test.reads) || []))
}

/** A condition and all those inside it. */
export function testsIn(condition: Condition): Condition[] {
  if ('not' in condition) return testsIn(condition.not)
  if ('any' in condition) return condition.any.flatMap(testsIn)
  if ('all' in condition) return condition.all.flatMap(testsIn)
  return [condition]
}
