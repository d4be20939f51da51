// Signed tokens, by which an application in any language says what its user may find.
import { createRemoteJWKSet, decodeJwt, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose'
import * as v from 'valibot'
import type { Config } from '../config/load.ts'
import type { TokenSettings } from '../config/token-settings.ts'
import { messageOf, Refusal } from '../core/errors.ts'
import type { Logger } from '../core/logger.ts'
import { type Access, accessSchema, type Granted } from '../search/access.ts'

/** Gives what the token allows, or rejects with a `Refusal`. */
export type VerifyToken = (token: string) => Promise<Granted>

const requiredClaims = ['exp']

/** Undefined if no token is let in. */
export function tokenVerifier({ tokenSecret, settings: { tokens } }: Config, logger: Logger): VerifyToken | undefined {
  const ofOwn = tokenSecret === undefined ? undefined : ownTokens(tokenSecret)
  const ofIssuer = tokens && issuersTokens(tokens, logger)
  const usual = ofOwn ?? ofIssuer
  if (!usual) return undefined
  return async token => {
    try {
      // What it says of its issuer only chooses the check that it has to pass.
      return await (ofIssuer && decodeJwt(token).iss === tokens.issuer ? ofIssuer : usual)(token)
    } catch (error) {
      if (error instanceof Refusal) throw error
      throw refusal(error instanceof errors.JOSEError ? error.message : 'it cannot be read')
    }
  }
}

function ownTokens(secret: string): VerifyToken {
  const key = Buffer.from(secret)
  return async token => claimedAccess((await jwtVerify(token, key, { algorithms: ['HS256'], requiredClaims })).payload)
}

function issuersTokens(settings: TokenSettings, logger: Logger): VerifyToken {
  const { issuer, audience, jwks_url: url, secret = '' } = settings
  const key = url ? publicKeys(url, logger) : () => Buffer.from(secret)
  const options = { issuer, audience, requiredClaims, algorithms: url ? undefined : ['HS256'] }
  return async token => mappedAccess((await jwtVerify(token, key, options)).payload, settings)
}

function publicKeys(url: string, logger: Logger): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url))
  const ofToken = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported]
  return (header, token) =>
    keys(header, token).catch((error: unknown) => {
      if (ofToken.some(kind => error instanceof kind)) throw error
      // A 401 would tell the user to sign in again, which cannot help.
      logger.error({ cause: messageOf(error) }, 'The keys at tokens.jwks_url could not be read')
      throw new Refusal('UNAVAILABLE', "The keys of the token's issuer could not be read")
    })
}

function claimedAccess({ search }: JWTPayload): Granted {
  if (search === true) return true
  return checked(
    search,
    'its claim "search" must be true, or an object with user, filters, categories, butlers, role or settings',
  )
}

/** With nothing in the settings to hold its users to, the issuer has to say what they may find, as any other does. */
function mappedAccess(claims: JWTPayload, { roles, claims_setting: setting, filters, user }: TokenSettings): Granted {
  if (roles && !roles.some(role => role === claims.role)) throw refusal('its claim "role" is none of tokens.roles')
  const isHeld = roles ?? filters ?? user
  const granted = isHeld && claims.search === undefined ? {} : claimedAccess(claims)
  if (!isHeld && !setting) return granted
  const claimed = granted === true ? {} : granted
  const valuesAt = (paths: Record<string, string>): object =>
    Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, claimAt(claims, path)]))
  return checked(
    {
      ...claimed,
      ...(roles && { role: claims.role }),
      ...(setting && { settings: { ...claimed.settings, [setting]: JSON.stringify(claims) } }),
      ...(filters && { filters: { ...claimed.filters, ...valuesAt(filters) } }),
      ...(user && { user: { ...claimed.user, ...valuesAt(user) } }),
    },
    'it lacks a value for one of tokens.filters or tokens.user',
  )
}

/** A claim whose own name has the dots wins, since some issuers name theirs by URL. */
function claimAt(claims: JWTPayload, path: string): unknown {
  return claims[path] ?? path.split('.').reduce<unknown>((value, name) => Object(value)[name], claims)
}

function checked(access: unknown, problem: string): Access {
  const result = v.safeParse(accessSchema, access)
  if (!result.success) throw refusal(problem)
  return result.output
}

function refusal(why: string): Refusal {
  return new Refusal('UNAUTHORIZED', `The token is refused: ${why}`)
}
