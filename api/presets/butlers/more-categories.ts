// What `more_categories = true` adds.
import { writtenSql } from '../../core/dependence.ts'
import { column, type Layout, type Text } from '../../core/description.ts'
import { type ButlerCategory, type LayoutOptions, liveFacts } from './category.ts'
import { memory } from './memory.ts'
import { organizations, places } from './places.ts'
import { allLayouts, plainLayout, type PlainTable } from './plain-table.ts'

const inTable = (plain: PlainTable) => (options: LayoutOptions) => plainLayout(plain, options)

const calendar: ButlerCategory = {
  name: 'calendar',
  label: 'Calendar',
  icon: 'calendar',
  kind: 'entity',
  layout: inTable({
    table: 'calendar_events',
    title: 'title',
    fields: ['description', 'body', 'location'],
    time: 'starts_at',
    where: { status: `status IS DISTINCT FROM 'cancelled'` },
    isOpen: { visibility: `coalesce(visibility, '') NOT IN ('private', 'confidential')` },
  }),
}

const schedules: ButlerCategory = {
  name: 'schedules',
  label: 'Schedules',
  icon: 'clock',
  kind: 'entity',
  layout: inTable({
    table: 'scheduled_tasks',
    title: 'name',
    subtitle: ['display_title', 'cron'],
    fields: ['display_title', 'prompt', 'description', 'location'],
    meta: ['job_name'],
    time: 'created_at',
    inactive: ['enabled', 'NOT enabled'],
  }),
}

const transactions: ButlerCategory = {
  name: 'transactions',
  label: 'Transactions',
  icon: 'cart',
  owner: 'finance',
  kind: 'fact',
  layout: inTable({
    table: 'transactions',
    title: 'merchant',
    subtitle: [['amount', 'currency'], 'category'],
    fields: ['description', 'notes'],
    meta: ['amount', 'category', 'subcategory', 'tags'],
    time: 'posted_at',
    where: { deleted_at: 'deleted_at IS NULL', is_duplicate: 'is_duplicate IS NOT TRUE' },
  }),
}

const bills: ButlerCategory = {
  name: 'bills',
  label: 'Bills',
  icon: 'receipt',
  owner: 'finance',
  kind: 'entity',
  layout: inTable({
    table: 'bills',
    title: 'payee',
    subtitle: [['amount', 'currency'], 'status'],
    meta: ['amount', 'status'],
    time: 'due_date',
    inactive: ['status', `status = 'paid'`],
  }),
}

const subscriptions: ButlerCategory = {
  name: 'subscriptions',
  label: 'Subscriptions',
  icon: 'tag',
  owner: 'finance',
  kind: 'entity',
  layout: inTable({
    table: 'subscriptions',
    title: 'service',
    subtitle: [['amount', 'currency'], 'frequency'],
    meta: ['amount', 'status'],
    time: 'updated_at',
    inactive: ['status', `status = 'cancelled'`],
  }),
}

const medications: ButlerCategory = {
  name: 'medications',
  label: 'Medications',
  icon: 'box',
  owner: 'health',
  kind: 'entity',
  layout: options =>
    allLayouts([
      healthFacts('medication', `metadata ->> 'active' = 'false'`, options),
      plainLayout(
        {
          table: 'medications',
          title: 'name',
          fields: ['dosage', 'frequency', 'notes'],
          time: 'updated_at',
          inactive: ['active', 'NOT active'],
        },
        options,
      ),
    ]),
}

const conditions: ButlerCategory = {
  name: 'conditions',
  label: 'Conditions',
  icon: 'file',
  owner: 'health',
  kind: 'entity',
  layout: options =>
    allLayouts([
      healthFacts('condition', `metadata ->> 'status' = 'resolved'`, options),
      plainLayout(
        {
          table: 'conditions',
          title: 'name',
          fields: ['status', 'notes'],
          time: 'updated_at',
          inactive: ['status', `status = 'resolved'`],
        },
        options,
      ),
    ]),
}

const trips: ButlerCategory = {
  name: 'trips',
  label: 'Trips',
  icon: 'folder',
  owner: 'travel',
  kind: 'entity',
  layout: inTable({
    table: 'trips',
    title: 'name',
    subtitle: ['destination', 'status'],
    fields: ['destination'],
    time: 'start_date',
    inactive: ['status', `status IN ('completed', 'cancelled')`],
    // Not their booking codes, with which anyone could change a booking.
    children: [
      { table: 'legs', parent: 'trip_id', fields: ['carrier', 'departure_city', 'arrival_city'] },
      { table: 'accommodations', parent: 'trip_id', fields: ['name', 'address'] },
      { table: 'reservations', parent: 'trip_id', fields: ['provider'] },
    ],
  }),
}

export const MORE_CATEGORIES = [
  memory,
  calendar,
  schedules,
  transactions,
  bills,
  subscriptions,
  medications,
  conditions,
  trips,
  places,
  organizations,
]

/** The current layout writes these as facts, and may still have old rows in a table. */
function healthFacts(predicate: string, inactive: string, options: LayoutOptions): Layout {
  const table = { schema: options.schema, name: 'facts' }
  const member = (name: string): Text => ({ kind: 'member', column: 'metadata', path: [name] })
  return {
    tables: [table],
    describe: catalog =>
      catalog.has(table, 'predicate', 'validity', 'metadata')
        ? [
            {
              table,
              id: 'id',
              title: { kind: 'first', parts: [member('name'), column('content')] },
              fields: [column('content'), member('notes')],
              time: 'created_at',
              where: [{ column: 'predicate', isOneOf: [predicate] }, ...liveFacts(catalog, table, options)],
              inactive: writtenSql(inactive, options.schema),
            },
          ]
        : [],
  }
}
