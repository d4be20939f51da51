import { createHash, timingSafeEqual } from 'node:crypto'
import { handleCors, type Middleware } from 'h3'
import { refuse } from './errors.ts'

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host)
}

/** Stops a page that has pointed its own DNS name at this machine from reading a server that has no key. */
export function checkHost(allowHosts: string[]): Middleware {
  const allowed = allowHosts.map(hostnameOf)
  return (event) => {
    const hostname = hostnameOf(event.req.headers.get('host') ?? event.url.host)
    if (isLoopback(hostname) || allowed.includes(hostname)) return undefined
    return refuse(event, 'FORBIDDEN', 'This Host is not allowed; add it to allow_hosts in butler-search.toml')
  }
}

/** CORS headers for the listed origins and no others. It answers preflights itself, so they need no key. */
export function allowOrigins(origins: string[]): Middleware {
  return (event) => {
    const listed = origins.includes(event.req.headers.get('origin') ?? '')
    if (!listed && !origins.includes('*')) return void event.res.headers.append('vary', 'origin')
    return handleCors(event, {
      origin: listed ? origins : '*',
      credentials: listed,
      methods: ['GET'],
      exposeHeaders: ['retry-after'],
      maxAge: '600',
    }) || undefined
  }
}

export function requireKey(key: string): Middleware {
  const expected = digest(key)
  return (event) => {
    const { headers } = event.req
    const offered = [/^Bearer +(.+)$/i.exec(headers.get('authorization') ?? '')?.[1], headers.get('x-api-key')]
    if (offered.some(value => value && timingSafeEqual(digest(value), expected))) return undefined
    event.res.headers.set('www-authenticate', 'Bearer')
    return refuse(event, 'UNAUTHORIZED', 'Send the API key as "Authorization: Bearer KEY" or "X-API-Key: KEY"')
  }
}

/** Digests are of one length, so comparing them gives away nothing about the key's. */
function digest(value: string): Buffer {
  return createHash('sha256').update(value).digest()
}

function hostnameOf(host: string): string {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : ''
}
