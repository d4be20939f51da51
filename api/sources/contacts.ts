import type { Catalog } from '../postgres/catalog.ts'
import { column, type TableDescription, type TableName, type Text } from '../postgres/description.ts'
import { type ButlerCategory, currentLayoutMarker, type LayoutOptions, liveFacts, timeOf } from './butler-category.ts'

const PEOPLE = { schema: 'public', name: 'entities' }
const CHANNELS = ['has-email', 'has-phone', 'has-handle', 'has-website']

export const contacts: ButlerCategory = {
  name: 'contacts',
  label: 'Contacts',
  icon: 'user',
  owner: 'relationship',
  layout(options) {
    const { schema } = options
    const marker = currentLayoutMarker(schema)
    const table = { schema, name: 'contacts' }
    const notes = { schema, name: 'notes' }
    const facts = { schema, name: 'facts' }
    const channels = { schema, name: 'entity_facts' }
    return {
      tables: [marker, table, notes, PEOPLE, facts, channels],
      kind: 'entity',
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
    where: catalog.has(table, 'archived_at') ? 'archived_at IS NULL' : undefined,
  }
}

function people(catalog: Catalog, facts: TableName, channels: TableName, options: LayoutOptions): TableDescription {
  const profile = (name: string): Text => ({ kind: 'member', column: 'metadata', path: ['profile', name] })
  const children = [
    { label: 'contact', table: channels, parent: 'subject', text: 'object', predicates: CHANNELS },
    { label: 'notes', table: facts, parent: 'entity_id', text: 'content', predicates: ['contact_note'] },
  ]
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
    fields: [column('aliases'), { kind: 'json', column: 'metadata', path: ['profile'] }],
    children: children
      .filter(({ table }) => catalog.has(table))
      .map(({ label, table, parent, text, predicates }) => ({
        label,
        table,
        parent,
        fields: [column(text)],
        time: timeOf(catalog, table),
        where: liveFacts(catalog, table, predicates, options),
      })),
    time: 'updated_at',
    where: [
      `entity_type = 'person'`,
      `metadata ->> 'merged_into' IS NULL`,
      `metadata ->> 'deleted_at' IS NULL`,
      ...(catalog.has(PEOPLE, 'listed') ? ['listed IS NOT FALSE'] : []),
    ].join(' AND '),
  }
}
