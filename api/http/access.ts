import { createHash, timingSafeEqual } from 'node:crypto'
import { type H3Event, handleCors, type Middleware } from 'h3'
import { Refusal } from '../core/errors.ts'
import { type Access, checkAccess, type Granted, intersection } from '../search/access.ts'
import type { VerifyToken } from './tokens.ts'

/** `true` lets the caller search everything, an object narrows it, and anything else refuses it. */
export type Authorize = (
  request: Request,
) => Access | boolean | null | undefined | Promise<Access | boolean | null | undefined>

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host)
}

/** Stops a page that has pointed its own DNS name at this machine from reading a server that has no key. */
export function checkHost(event: H3Event, allowHosts: string[]): void {
  const hostname = hostnameOf(event.req.headers.get('host') ?? event.url.host)
  if (isLoopback(hostname) || allowHosts.map(hostnameOf).includes(hostname)) return
  throw new Refusal('FORBIDDEN', 'This Host is not allowed; add it to allow_hosts in butler-search.toml')
}

/** CORS headers for the listed origins and no others. It answers preflights itself, so they need no key. */
export function allowOrigins(origins: string[]): Middleware {
  return event => {
    const listed = origins.includes(event.req.headers.get('origin') ?? '')
    if (!listed && !origins.includes('*')) return void event.res.headers.append('vary', 'origin')
    return (
      handleCors(event, {
        origin: listed ? origins : '*',
        credentials: listed,
        methods: ['GET', 'POST'],
        exposeHeaders: ['retry-after'],
        maxAge: '600',
      }) || undefined
    )
  }
}

/** What a caller has to pass. With none of them, anyone may search everything. */
export interface Guards {
  apiKey?: string | null
  verifyToken?: VerifyToken
  authorize?: Authorize
}

/** Undefined if nothing but the key, if that, was asked of the caller. */
export async function accessOf(event: H3Event, guards: Guards): Promise<Granted | undefined> {
  const ofToken = await checkCredentials(event, guards)
  if (!guards.authorize) return ofToken
  const authorized = checkAccess((await guards.authorize(event.req)) || false)
  return ofToken ? intersection(ofToken, authorized) : authorized
}

async function checkCredentials({ req }: H3Event, { apiKey, verifyToken }: Guards): Promise<Granted | undefined> {
  if (!apiKey && !verifyToken) return undefined
  const bearer = /^Bearer +(.+)$/i.exec(req.headers.get('authorization') ?? '')?.[1]
  const isKey = (value?: string | null): boolean =>
    Boolean(apiKey && value && timingSafeEqual(digest(value), digest(apiKey)))
  if (isKey(bearer)) return undefined
  // Before the other header, so that a proxy that adds the key does not widen a user's token.
  if (bearer && verifyToken) return verifyToken(bearer)
  if (isKey(req.headers.get('x-api-key'))) return undefined
  const ways = [
    ...(apiKey ? ['the API key as "Authorization: Bearer KEY" or "X-API-Key: KEY"'] : []),
    ...(verifyToken ? ['a token as "Authorization: Bearer TOKEN"'] : []),
  ]
  throw new Refusal('UNAUTHORIZED', `Send ${ways.join(', or ')}`)
}

/** Digests are of one length, so comparing them gives away nothing about the key's. */
function digest(value: string): Buffer {
  return createHash('sha256').update(value).digest()
}

function hostnameOf(host: string): string {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : ''
}
