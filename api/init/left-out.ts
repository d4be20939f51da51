// What `init` does not offer for searching. It errs towards leaving out: a column is easily added back.
import type { SurveyedTable } from '../stores/postgres/survey.ts'
import { SecretNames } from '../text/secrets.ts'

const secretNames = new SecretNames()

/** Too ambiguous to hide wherever they stand, as `salt` is in a recipe, but as a column's name seldom anything else. */
const LIKELY_CREDENTIAL = new RegExp(
  [
    'passw|encrypted|ciphertext|(session|activation|reset)_?key|session_?(id|data)|card_?number',
    '(reset|verification|confirmation|auth|security|access)_?code',
    '(^|_)(secret|pw|pass|pin|salt|hash|hashed|digest|t?otp|mfa|2fa|nonce|dsn|ssn|cvv|cvc)(_|$)',
    '(token|api_?key|private_?key|credentials?)_(?!count|type|limit|usage)',
  ].join('|'),
)

const CREDENTIAL_TABLE = /secret|token|credential|password|(api|access|ssh)_?key|oauth|(^|_)t?otp|^entity_info$/

const BOOKKEEPING = new RegExp(
  '^(django_|auth_permission$|socialaccount_|account_emailconfirmation$' +
    '|schema_migrations$|ar_internal_metadata$|active_storage_|action_mailbox_|solid_|good_job|delayed_jobs$' +
    '|alembic_version$|knex_migrations|_prisma_migrations$|flyway_|sequelize_meta$)',
)

export function looksLikeCredential(column: string): boolean {
  return secretNames.has(column) || LIKELY_CREDENTIAL.test(snakeCase(column))
}

/** Why a table is not offered, if it is not. */
export function reasonToLeaveOut(table: SurveyedTable, all: SurveyedTable[]): string | undefined {
  const name = snakeCase(table.name)
  if (BOOKKEEPING.test(name)) return "a framework's own table"
  if (belongsToButlers(table, all)) return "Butlers' own, which --config-dir searches with its rules of privacy"
  const isLoginSessions =
    /(^|_)sessions?$/.test(name) &&
    table.columns.some(({ name }) => /^(sid|sess|data|payload)$/.test(name) || looksLikeCredential(name))
  if (CREDENTIAL_TABLE.test(name) || isLoginSessions || looksLikeCredential(table.key ?? '')) {
    return 'looks like credentials'
  }
  if (!table.readable) return 'this role may not read it'
  if (table.isView) return 'a view, whose key cannot be told; add it by hand'
  return table.key === null ? 'no single column is its key' : undefined
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|[^\p{L}\p{N}]+/gu, '_').toLowerCase()
}

function belongsToButlers({ schema }: SurveyedTable, all: SurveyedTable[]): boolean {
  const has = (name: string, column: string): boolean =>
    all.some(
      table => table.schema === schema && table.name === name && table.columns.some(({ name }) => name === column),
    )
  return (
    (has('sessions', 'prompt') && has('state', 'value')) ||
    (schema === 'public' && all.some(table => table.name === 'contact_entity_map'))
  )
}
