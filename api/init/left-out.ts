// The tables that nobody looks things up in.
import type { SurveyedTable } from '../core/survey.ts'
import { type Column, isText } from './columns.ts'
import { holdsCredentials, namesSecret } from './credentials.ts'
import { isReferredTo, type Model, ownColumnsOf, parentsOf } from './models.ts'
import { endingIn, holding, snakeCase } from './names.ts'
import { isCoded, isNamed } from './titles.ts'

const BOOKKEEPING = new RegExp(
  '^(django_|auth_(permission|group|group_permissions|user_groups|user_user_permissions)$|socialaccount_' +
    '|account_emailconfirmation$|ar_internal_metadata$|active_(storage|admin)_|action_mailbox_|friendly_id_|solid_' +
    '|good_job|delayed_jobs$|oban_|celery_|alembic_version$|knex_migrations|flyway_|sequelize_meta$|databasechangelog' +
    '|((schema|data|prisma|drizzle|ef)_)?migrations(_history)?$)',
)
const SERVICE_SCHEMA = /^(pgboss|graphile_worker|hdb_catalog|drizzle|supabase_\w+|_\w+)$/
const SUPABASE_SCHEMA = /^(storage|realtime|vault|extensions|graphql|graphql_public|pgsodium|pgbouncer|net|cron)$/

const HISTORY = endingIn('log log_entry history version revision change event activity action notification snapshot')
const MACHINERY = holding('webhook idempotency cache cached outbox rate_limit migration meta$')
/** Whether or not their rows have names. Django runs a model's words together, as in `sitesetting`. */
const SETTINGS = new RegExp(
  '(setting|config|configuration|preference|variable|env_var|feature_flag|connector)$|(^|_)integration(_|$)' +
    '|(^|_)(auth|login|identity|ldap|data|payment|e?mail|smtp|sms|storage)_?(source|provider|backend|server|transport|gateway)$',
)
const BOOKS = endingIn('counter stat statistic permission')
const VALUE_LIST = endingIn(
  'country state province region currency language locale time_?zone status type kind unit role',
)

/** What a row of values takes its name from. */
export const DEFINITION = endingIn('field attribute property definition option')

const FILES = 'files or encoded data'
export const BUTLERS_OWN = "Butlers' own, which --config-dir searches with its rules of privacy"

/** Why no row of a table is even looked at, if none is. */
export function reasonByName(table: SurveyedTable, all: SurveyedTable[]): string | undefined {
  if (belongsToButlers(table, all)) return BUTLERS_OWN
  if (table.schema === 'auth') return 'internals of signing in'
  const isService = SERVICE_SCHEMA.test(table.schema) || (SUPABASE_SCHEMA.test(table.schema) && isSupabase(all))
  if (isService || BOOKKEEPING.test(snakeCase(table.name))) return "a framework's own"
  if (holdsCredentials(table)) return 'looks like credentials'
  if (!table.columns.some(({ isReadable }) => isReadable)) return 'this role may not read it'
  return table.isView ? 'a view' : undefined
}

/** Why a table is neither a category nor part of one, by what it holds. */
export function reasonByContent(model: Model): string | undefined {
  const { noun, table } = model
  const has = (pattern: RegExp): boolean => table.columns.some(({ name }) => pattern.test(snakeCase(name)))
  // Such words also name what people work with: a concert is an event, and a vacancy a job.
  const hasName = isNamed(model) && !isCoded(model)

  if (holding('audits? historical').test(model.name) && (!hasName || /log|trail|historical/.test(noun))) return 'a log'
  if ((HISTORY.test(noun) || has(/^old_value$/)) && !hasName) return 'a log'
  const isRetried = has(endingIn('attempts retries retried retry_count locked_at queue handler run_at'))
  if (holding('job queue task').test(noun) && isRetried) return 'background jobs'
  if (MACHINERY.test(noun) || SETTINGS.test(noun) || (BOOKS.test(noun) && !hasName) || holdsSettings(model))
    return "the application's settings or machinery"

  if (endingIn('blob data').test(noun) && !isNamed(model)) return FILES
  const holdsFiles =
    table.columns.some(({ kind }) => kind === 'binary') ||
    has(endingIn('bytes base64 blob')) ||
    ownColumnsOf(model).some(column => column.kind === 'text' && column.values.length > 0 && !isText(column))
  const hasText = ownColumnsOf(model).some(
    column => isText(column) && !model.key.includes(column) && column.words !== 'data',
  )
  return holdsFiles && !hasText && parentsOf(model).length < 2 && !isNamed(model) ? FILES : undefined
}

/** Rows of a name and a value: of the application as a whole or of a user, or with a secret's name among them. */
function holdsSettings(model: Model): boolean {
  const find = (pattern: RegExp): Column | undefined =>
    model.allColumns.find(({ words, kind }) => pattern.test(words) && ['text', 'json'].includes(kind))
  const value = find(endingIn('value val'))
  const name = value && find(new RegExp(`^${value.words.replace(/val(ue)?$/, '')}(name|key|var)$`))
  if (!name)
    return holdsValues(model) && parentsOf(model).some(({ to }) => DEFINITION.test(to.noun) && namesSecrets(to))
  const isOfNothing = parentsOf(model).every(({ to, basis }) => basis === 'a hint' || endingIn('user').test(to.noun))
  // A deal or a coupon has a name and a value too, and more beside them.
  const isBare = ownColumnsOf(model).filter(column => isText(column) && !model.key.includes(column)).length <= 4
  return name.values.some(namesSecret) || (isOfNothing && isBare)
}

/** Those of custom fields. */
export function holdsValues(model: Model): boolean {
  const hasValue = model.columns.some(({ words }) => holding('value').test(words))
  return hasValue && !isReferredTo(model) && parentsOf(model).some(({ to }) => DEFINITION.test(to.noun))
}

function namesSecrets({ columns }: Model): boolean {
  return columns.some(({ words, values }) => endingIn('name key label title').test(words) && values.some(namesSecret))
}

/** A few names that other rows pick from. Those rows are found by them. */
export function isValueList(model: Model): boolean {
  const isSmall = (model.rowCount ?? 0) <= 500 && ownColumnsOf(model).filter(isText).length <= 4
  return VALUE_LIST.test(model.noun) && isSmall && parentsOf(model).every(({ to }) => VALUE_LIST.test(to.noun))
}

export function isSupabase(all: SurveyedTable[]): boolean {
  return hasColumn(all, 'auth', 'users', 'raw_user_meta_data')
}

function belongsToButlers({ schema }: SurveyedTable, all: SurveyedTable[]): boolean {
  const isButler = (own: string): boolean =>
    hasColumn(all, own, 'sessions', 'prompt') && hasColumn(all, own, 'state', 'value')
  // A butler may keep its memory in a schema of its own, and all of them share what their connectors have gathered.
  const isShared = /_mem$|^connectors$/.test(schema)
  return (
    isButler(schema) ||
    (isShared && all.some(table => table.name === 'sessions' && isButler(table.schema))) ||
    (schema === 'public' && all.some(table => table.name === 'contact_entity_map'))
  )
}

function hasColumn(all: SurveyedTable[], schema: string, name: string, column: string): boolean {
  return all.some(
    table => table.name === name && table.schema === schema && table.columns.some(({ name }) => name === column),
  )
}
