// What `init` takes for a credential. It errs towards leaving out: a column is easily added back.
import type { SurveyedColumn, SurveyedTable } from '../core/survey.ts'
import { SecretNames } from '../text/secrets.ts'
import { snakeCase } from './names.ts'

const secretNames = new SecretNames()

/** Too ambiguous to hide wherever they stand, as `salt` is in a recipe, but as a column's name seldom anything else. */
const LIKELY_CREDENTIAL = new RegExp(
  [
    'passw|encrypted|ciphertext|(session|activation|reset)_?key|session_?(id|data)|card_?number',
    'webhook|(^|_)(proxy|hook|callback|service)_?ur[il]s?$|(^|_)proxy$|(share|sharing|invite|invitation|unsubscribe)_?(code|key|link|url)',
    '(reset|verification|confirmation|auth|security|access)_?code',
    '(^|_)(secret|pw|pass|pin|salt|hash|hashed|digest|t?otp|mfa|2fa|nonce|dsn|ssn|cvv|cvc|enc|crypt|iv|bidx)(_|$)',
    '(token|api_?key|private_?key|credentials?)_(?!count|type|limit|usage)',
  ].join('|'),
)

const CREDENTIAL_TABLE = new RegExp(
  'secret(?!ar)|token|credential|password|passkey|webauthn|(api|access|ssh)_?key|oauth|verification|invit(e|ation)|(share|magic)_link' +
    '|two_factor|(deploy|public|private|signing|gpg|encryption)_?key|(external|social|linked)_(login|identit|auth)' +
    '|(^|_)(t?otp|mfa|sso|saml|authentication)|^entity_info$',
)

/** A password's hash, a JWT, a key in PEM, or a key with its issuer's prefix. */
const CREDENTIAL_VALUE =
  /^(\$(2[abxy]|argon2\w*|scrypt)\$|(pbkdf2|argon2|bcrypt)\w*\$|eyJ[\w-]+\.[\w-]+\.|-----BEGIN |[sr]k_(live|test)_)/

/** An address with a password in it, or one that lets whoever knows it post. */
const CREDENTIAL_URL = /^[a-z][\w+.-]*:\/\/([^\s/@:]*:[^\s/@]+@|hooks\.|\S*\/(web)?hooks?\/)\S*$/i

const CIPHERTEXT = new RegExp(
  [
    // Fernet, OpenSSL with a salt, Laravel, and pgcrypto's bytes as text.
    String.raw`^(gAAAAA|U2FsdGVkX1|eyJpdiI6|\\x(?=[\da-f]{32}))[\w+/=-]{20}`,
    // After the name of its scheme.
    String.raw`^(vault:v\d+:|ENC[[(]|\$ANSIBLE_VAULT|(enc|encrypted|aes[\w-]*)[:$]\S{16})`,
    // Beside its initialisation vector: joined to it, or in an envelope of JSON as in Rails.
    String.raw`^(?=.*\d)[A-Za-z\d+/]{16,}=*((--|[:$|.])[A-Za-z\d+/]{16,}=*)+$`,
    String.raw`^"?\{.*"(iv|ciphertext)\\?": ?\\?"[\w+/=\\-]{12}`,
  ].join('|'),
)

/** As long as a key, and with no word in it. */
const RANDOM = /^[\da-f]{32,}$|^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]*[A-Za-z\d]{20}[\w-]*$/
/** Random by nature, and no secret. */
const IDENTIFIER =
  /(id|number|_no|ref|reference|sku|name|title|slug|sha\d*|commit|revision|checksum|fingerprint|etag|avatar)$/

/** `values` are those of the sample. One is enough, since encryption often begins with the newer rows. */
export function isCredential({ name, kind }: SurveyedColumn, values: string[], table: SurveyedTable): boolean {
  if (['boolean', 'date', 'timestamp'].includes(kind)) return false
  if (looksLikeCredential(name)) return true
  if (kind === 'text' && setsUpIntegration(snakeCase(name), table)) return true
  const isKey = [...table.primaryKey, ...table.foreignKeys.flatMap(({ columns }) => columns)].includes(name)
  const random = values.filter(value => value.length <= 200 && RANDOM.test(value))
  if (random.length > values.length / 2 && !isKey && !IDENTIFIER.test(snakeCase(name))) return true
  return values.some(
    value =>
      CREDENTIAL_VALUE.test(value) || CIPHERTEXT.test(value) || (value.length <= 2000 && CREDENTIAL_URL.test(value)),
  )
}

/** As `chat_topic` does beside `chat_enabled`. To know such an address is often all that it takes to use it. */
function setsUpIntegration(words: string, { columns }: SurveyedTable): boolean {
  const service = /^(.+)_(urls?|link|endpoint|topic|key|user|username)$/.exec(words)?.[1]
  return service !== undefined && columns.some(({ name }) => snakeCase(name) === `${service}_enabled`)
}

export function looksLikeCredential(column: string): boolean {
  return secretNames.has(column) || LIKELY_CREDENTIAL.test(snakeCase(column))
}

/** Whether a value that goes by this name, in a table of names and values, is a secret. */
export function namesSecret(name: string): boolean {
  return secretNames.has(name)
}

export function holdsCredentials({ name: own, columns, primaryKey }: SurveyedTable): boolean {
  const name = snakeCase(own)
  const has = (pattern: RegExp): boolean => columns.some(({ name }) => pattern.test(snakeCase(name)))
  const isLoginSessions =
    /(^|_)sessions?$/.test(name) &&
    (has(/^(sid|sess|data|payload|user_agent)$/) || columns.some(({ name }) => looksLikeCredential(name)))
  const isLinkedLogin = has(/^provider$/) && has(/^(access|refresh)_token$/) && !has(/^(email|name|username)$/)
  const isConnection =
    has(/(^|_)(host|hostname|server)$/) && has(/(^|_)port$/) && columns.some(({ name }) => looksLikeCredential(name))
  return (
    CREDENTIAL_TABLE.test(name) ||
    isLoginSessions ||
    isLinkedLogin ||
    isConnection ||
    primaryKey.some(looksLikeCredential)
  )
}
