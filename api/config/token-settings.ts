import * as v from 'valibot'
import { strictTable } from './toml-file.ts'

/** `[tokens]`: whose tokens are let in, and how their claims become access. */
export interface TokenSettings {
  issuer: string
  audience: string
  /** Its public keys, or else the secret that it signs with by HS256. */
  jwks_url?: string
  secret?: string
  /** The claim `role` must be one of these, and statements run as it. */
  roles?: string[]
  /** The PostgreSQL setting that gets all the claims, as JSON. */
  claims_setting?: string
  /** For each filter, the claim that holds its value, with dots between the names of nested ones. */
  filters?: Record<string, string>
  /** The same for each value that a `visible` names. */
  user?: Record<string, string>
}

/** A shorter secret could be found from any one token, by trying. */
const LEAST_SECRET_BYTES = 32
export const SECRET_EXPECTED = `must have ${LEAST_SECRET_BYTES} bytes or more; "openssl rand -hex 32" makes one`

export function isLongEnough(secret: string): boolean {
  return Buffer.byteLength(secret) >= LEAST_SECRET_BYTES
}

export function tokenSchema(text: v.GenericSchema<string>): v.GenericSchema<unknown, TokenSettings> {
  const rolesExpected = 'must be a list of roles, such as ["authenticated"]'
  const filtersExpected = 'must be a table, such as { tenant_id = "app_metadata.tenant" }'
  const userExpected = 'must be a table, such as { id = "sub" }'
  return v.pipe(
    strictTable({
      issuer: text,
      audience: text,
      jwks_url: v.optional(v.pipe(text, v.check(isSafeUrl, 'must be an https URL, or an http one on localhost'))),
      secret: v.optional(v.pipe(text, v.check(isLongEnough, SECRET_EXPECTED))),
      roles: v.optional(v.pipe(v.array(text, rolesExpected), v.nonEmpty(rolesExpected))),
      claims_setting: v.optional(v.pipe(text, v.regex(/^\w+(\.\w+)+$/, 'must be a name like "request.jwt.claims"'))),
      filters: v.optional(v.pipe(v.record(v.string(), text, filtersExpected), v.minEntries(1, filtersExpected))),
      user: v.optional(v.pipe(v.record(v.string(), text, userExpected), v.minEntries(1, userExpected))),
    }),
    v.check(
      ({ jwks_url, secret }) => (jwks_url === undefined) !== (secret === undefined),
      'must have either jwks_url or secret',
    ),
  )
}

/** Whoever could change the keys on their way could sign any token. */
function isSafeUrl(url: string): boolean {
  return URL.canParse(url) && /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?\/)/i.test(url)
}
