import type { Catalog } from '../postgres/catalog.ts'
import {
  type ChildDescription,
  column,
  type TableDescription,
  type TableName,
  type Text,
} from '../postgres/description.ts'
import { qualified } from '../postgres/sql.ts'
import { type ButlerCategory, currentLayoutMarker, type LayoutOptions, liveFacts, timeOf } from './butler-category.ts'

const PEOPLE = { schema: 'public', name: 'entities' }
const IS_CHANNEL = `predicate IN ('has-email', 'has-phone', 'has-handle', 'has-website')`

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
  const values = (name: string): Text => ({ kind: 'values', column: 'metadata', path: [name] })
  const map = currentLayoutMarker(options.schema)
  // A role that was set up without this table still finds people.
  const readsMap = catalog.find(map)?.readable
  const child = (label: string, table: TableName, parent: string, text: Text, which: string): ChildDescription => ({
    label,
    table,
    parent,
    fields: [text],
    time: timeOf(catalog, table),
    where: liveFacts(catalog, table, which, options),
  })
  // A quick fact's predicate is its name, such as `door_password`.
  const quickFact: Text = { kind: 'column', column: 'content', secretBy: 'predicate' }
  const isQuickFact = `starts_with(subject, 'contact:') AND predicate <> 'contact_note'`
  const children = [
    child('contact', channels, 'subject', column('object'), IS_CHANNEL),
    child('notes', facts, 'entity_id', column('content'), `predicate = 'contact_note'`),
    child('facts', facts, 'entity_id', quickFact, isQuickFact),
  ]
  if (readsMap) {
    children.push({
      ...child('facts', facts, 'entity_id', quickFact, `entity_id IS NULL AND ${isQuickFact}`),
      parentSql: `SELECT map.entity_id FROM ${qualified(map)} AS map WHERE 'contact:' || map.contact_id = subject LIMIT 1`,
    })
  }
  // A contact with only a company is an organization that the map lists.
  const isCompany = readsMap
    ? `entity_type = 'organization' AND id IN (SELECT entity_id FROM ${qualified(map)})`
    : 'false'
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
      `(entity_type = 'person' OR ${isCompany})`,
      `metadata ->> 'merged_into' IS NULL`,
      `metadata ->> 'deleted_at' IS NULL`,
      ...(catalog.has(PEOPLE, 'listed') ? ['listed IS NOT FALSE'] : []),
    ].join(' AND '),
    ...(readsMap ? { alsoReads: [map] } : { unreadable: [map] }),
  }
}
