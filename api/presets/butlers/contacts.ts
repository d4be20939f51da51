import {
  type Catalog,
  type ChildDescription,
  column,
  type Condition,
  type Leaf,
  type TableDescription,
  type TableName,
  type Text,
} from '../../core/description.ts'
import { type ButlerCategory, currentLayoutMarker, type LayoutOptions, liveFacts, timeOf } from './category.ts'

const PEOPLE = { schema: 'public', name: 'entities' }
const IS_CHANNEL = { column: 'predicate', isOneOf: ['has-email', 'has-phone', 'has-handle', 'has-website'] }
const IS_NOTE = { column: 'predicate', isOneOf: ['contact_note'] }
const IS_QUICK_FACT: Condition = { all: [{ column: 'subject', startsWith: 'contact:' }, { not: IS_NOTE }] }

export const contacts: ButlerCategory = {
  name: 'contacts',
  label: 'Contacts',
  icon: 'user',
  owner: 'relationship',
  kind: 'entity',
  layout(options) {
    const { schema } = options
    const marker = currentLayoutMarker(schema)
    const table = { schema, name: 'contacts' }
    const notes = { schema, name: 'notes' }
    const facts = { schema, name: 'facts' }
    const channels = { schema, name: 'entity_facts' }
    return {
      tables: [marker, table, notes, PEOPLE, facts, channels],
      describe(catalog) {
        if (catalog.has(marker)) return [people(catalog, facts, channels, options)]
        return catalog.has(table) ? [contactsTable(catalog, table, notes)] : []
      },
    }
  },
}

/** Before the current layout: `name` and `details`, or the name in two columns and `company`, or both. */
function contactsTable(catalog: Catalog, table: TableName, notes: TableName): TableDescription {
  const existing = (...names: string[]): Text[] => catalog.existing(table, names).map(column)
  const nameParts = existing('first_name', 'last_name')
  const fullName: Text[] = nameParts.length > 0 ? [{ kind: 'joined', parts: nameParts }] : []
  const titles = [...existing('name'), ...fullName, ...existing('company')]
  const noteFields = catalog.existing(notes, ['body', 'content']).map(column)
  return {
    table,
    id: 'id',
    // With none of these it is some other table, and asking for `name` says so.
    title: titles.length > 0 ? { kind: 'first', parts: titles } : column('name'),
    fields: [...(catalog.has(table, 'name') ? fullName : []), ...existing('company', 'details')],
    children:
      noteFields.length > 0
        ? [{ table: notes, parent: 'contact_id', fields: noteFields, time: timeOf(catalog, notes) }]
        : [],
    time: timeOf(catalog, table),
    where: catalog.has(table, 'archived_at') ? [{ column: 'archived_at', isNull: true }] : [],
  }
}

function people(catalog: Catalog, facts: TableName, channels: TableName, options: LayoutOptions): TableDescription {
  const profile = (name: string): Text => ({ kind: 'member', column: 'metadata', path: ['profile', name] })
  const values = (name: string): Text => ({ kind: 'values', column: 'metadata', path: [name] })
  const map = currentLayoutMarker(options.schema)
  // A role that was set up without this table still finds people.
  const readsMap = catalog.isReadable(map)
  const child = (label: string, table: TableName, parent: string, text: Leaf, which: Condition): ChildDescription => ({
    label,
    table,
    parent,
    fields: [text],
    time: timeOf(catalog, table),
    where: [which, ...liveFacts(catalog, table, options)],
  })
  // A quick fact's predicate is its name, such as `door_password`.
  const quickFact: Leaf = { kind: 'column', column: 'content', secretBy: 'predicate' }
  const children = [
    child('contact', channels, 'subject', column('object'), IS_CHANNEL),
    child('notes', facts, 'entity_id', column('content'), IS_NOTE),
    child('facts', facts, 'entity_id', quickFact, IS_QUICK_FACT),
  ]
  const kinds: Condition[] = [{ column: 'entity_type', isOneOf: ['person'] }]
  if (readsMap) {
    children.push({
      ...child('facts', facts, 'subject', quickFact, { all: [{ column: 'entity_id', isNull: true }, IS_QUICK_FACT] }),
      through: { table: map, prefix: 'contact:', key: 'contact_id', parent: 'entity_id' },
    })
    // A contact with only a company is an organization that the map lists.
    const isListed = { column: 'id', isIn: { table: map, column: 'entity_id', where: [] } }
    kinds.push({ all: [{ column: 'entity_type', isOneOf: ['organization'] }, isListed] })
  }
  return {
    table: PEOPLE,
    id: 'id',
    title: {
      kind: 'first',
      parts: [
        { kind: 'unless', column: 'canonical_name', placeholder: 'Unknown' },
        profile('company'),
        profile('nickname'),
        column('canonical_name'),
      ],
    },
    fields: [column('aliases'), values('profile'), values('contact_metadata')],
    children: children.filter(({ table }) => catalog.has(table)),
    time: 'updated_at',
    where: [
      { any: kinds },
      { column: 'metadata', member: 'merged_into', isNull: true },
      { column: 'metadata', member: 'deleted_at', isNull: true },
      ...(catalog.has(PEOPLE, 'listed') ? [{ not: { column: 'listed', isOneOf: ['false'] } }] : []),
    ],
    unreadable: readsMap ? [] : [map],
  }
}
