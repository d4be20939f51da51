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

export const PEOPLE = { schema: 'public', name: 'entities' }
const IS_CHANNEL = { column: 'predicate', isOneOf: ['has-email', 'has-phone', 'has-handle', 'has-website'] }
const IS_NOTE = { column: 'predicate', isOneOf: ['contact_note'] }
/** A task's subject is `contact:ID:task:…`, and it has no `entity_id`. */
export const IS_OF_CONTACT: Condition = { column: 'subject', startsWith: 'contact:' }
/** A fact's predicate is its name, such as `door_password`. */
const FACT: Leaf = { kind: 'column', column: 'content', secretBy: 'predicate' }
const ADDRESS = ['line_1', 'line_2', 'city', 'province', 'postal_code', 'country']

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
    const ofPeople = ['facts', 'entity_facts', 'addresses'].map(name => ({ schema, name }))
    return {
      tables: [marker, table, notes, PEOPLE, ...ofPeople],
      describe(catalog) {
        if (catalog.has(marker)) return [people(catalog, options)]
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

function people(catalog: Catalog, options: LayoutOptions): TableDescription {
  const profile = (name: string): Text => ({ kind: 'member', column: 'metadata', path: ['profile', name] })
  const values = (name: string): Text => ({ kind: 'values', column: 'metadata', path: [name] })
  const map = currentLayoutMarker(options.schema)
  // A role that was set up without this table still finds people.
  const readsMap = catalog.isReadable(map)
  const kinds: Condition[] = [{ column: 'entity_type', isOneOf: ['person'] }]
  if (readsMap) {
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
    children: [
      ...factsAbout(catalog, options),
      ...(readsMap ? factsOfContact(catalog, options) : []),
      ...(readsMap && options.moreCategories ? addresses(catalog, options) : []),
    ],
    time: 'updated_at',
    where: [{ any: kinds }, { not: { any: hiddenEntities(catalog) } }],
    unreadable: readsMap ? [] : [map],
  }
}

/** A row of `public.entities` that meets any of these is never found. */
export function hiddenEntities(catalog: Catalog): Condition[] {
  return [
    ...['merged_into', 'deleted_at'].map(member => ({ not: { column: 'metadata', member, isNull: true as const } })),
    ...(catalog.has(PEOPLE, 'listed') ? [{ column: 'listed', isOneOf: ['false'] }] : []),
  ]
}

/** The facts that name a row of `public.entities`. */
export function factsAbout(catalog: Catalog, options: LayoutOptions): ChildDescription[] {
  const channels = { label: 'contact', parent: 'subject', fields: [column('object')], where: [IS_CHANNEL] }
  const notes = { label: 'notes', parent: 'entity_id', fields: [column('content')], where: [IS_NOTE] }
  const others = { label: 'facts', parent: 'entity_id', fields: [FACT], where: [{ not: IS_NOTE }] }
  return [
    ...liveIn('entity_facts', channels, catalog, options),
    ...[notes, others].flatMap(child => liveIn('facts', child, catalog, options)),
  ]
}

/** Those that name only its contact. */
function factsOfContact(catalog: Catalog, options: LayoutOptions): ChildDescription[] {
  const where: Condition[] = [{ column: 'entity_id', isNull: true }, IS_OF_CONTACT]
  const through = throughMap('contact:', options)
  return liveIn('facts', { label: 'facts', parent: 'subject', through, fields: [FACT], where }, catalog, options)
}

function addresses(catalog: Catalog, options: LayoutOptions): ChildDescription[] {
  const table = { schema: options.schema, name: 'addresses' }
  if (!catalog.has(table, 'contact_id', 'line_1')) return []
  const address = { table, fields: catalog.existing(table, ADDRESS).map(column) }
  const ofContact = { ...address, parent: 'contact_id', through: throughMap('', options) }
  if (!catalog.has(table, 'local_entity_id')) return [ofContact]
  return [
    { ...address, parent: 'local_entity_id' },
    { ...ofContact, where: [{ column: 'local_entity_id', isNull: true }] },
  ]
}

function throughMap(prefix: string, { schema }: LayoutOptions): ChildDescription['through'] {
  return { table: currentLayoutMarker(schema), prefix, key: 'contact_id', parent: 'entity_id' }
}

function liveIn(
  name: string,
  child: Omit<ChildDescription, 'table'> & { where: Condition[] },
  catalog: Catalog,
  options: LayoutOptions,
): ChildDescription[] {
  const table = { schema: options.schema, name }
  const where = [...child.where, ...liveFacts(catalog, table, options)]
  return catalog.has(table) ? [{ ...child, table, where, time: timeOf(catalog, table) }] : []
}
