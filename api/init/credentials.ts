// What `init` takes for a credential. It errs towards leaving out: a column is easily added back.
import type { SurveyedTable } from '../core/survey.ts'
import { SecretNames } from '../text/secrets.ts'
import { snakeCase } from './names.ts'

const secretNames = new SecretNames()

/** Too ambiguous to hide wherever they stand, as `salt` is in a recipe, but as a column's name seldom anything else. */
const LIKELY_CREDENTIAL = new RegExp(
  [
    'passw|encrypted|ciphertext|(session|activation|reset)_?key|session_?(id|data)|card_?number|webhook_url',
    '(reset|verification|confirmation|auth|security|access)_?code',
    '(^|_)(secret|pw|pass|pin|salt|hash|hashed|digest|t?otp|mfa|2fa|nonce|dsn|ssn|cvv|cvc)(_|$)',
    '(token|api_?key|private_?key|credentials?)_(?!count|type|limit|usage)',
  ].join('|'),
)

const CREDENTIAL_TABLE = new RegExp(
  'secret(?!ar)|token|credential|password|passkey|webauthn|(api|access|ssh)_?key|oauth|verification|invit(e|ation)|(share|magic)_link' +
    '|(^|_)(t?otp|mfa|sso|saml|authentication)|^entity_info$',
)

/** A password's hash, a JWT, a key in PEM, or a key with its issuer's prefix. */
const CREDENTIAL_VALUE =
  /^(\$(2[abxy]|argon2\w*|scrypt)\$|(pbkdf2|argon2|bcrypt)\w*\$|eyJ[\w-]+\.[\w-]+\.|-----BEGIN |[sr]k_(live|test)_)/

export function looksLikeCredential(column: string): boolean {
  return secretNames.has(column) || LIKELY_CREDENTIAL.test(snakeCase(column))
}

export function isCredentialValue(value: string): boolean {
  return CREDENTIAL_VALUE.test(value)
}

export function holdsCredentials({ name: own, columns, primaryKey }: SurveyedTable): boolean {
  const name = snakeCase(own)
  const has = (pattern: RegExp): boolean => columns.some(({ name }) => pattern.test(snakeCase(name)))
  const isLoginSessions =
    /(^|_)sessions?$/.test(name) &&
    (has(/^(sid|sess|data|payload|user_agent)$/) || columns.some(({ name }) => looksLikeCredential(name)))
  const isLinkedLogin = has(/^provider$/) && has(/^(access|refresh)_token$/) && !has(/^(email|name|username)$/)
  return CREDENTIAL_TABLE.test(name) || isLoginSessions || isLinkedLogin || primaryKey.some(looksLikeCredential)
}
