import { type Connection, readJson } from './http.ts'

/** The host's `token-url` failed, or answered with no token, as a login page does. */
export class NoToken extends Error {}

export async function fetchToken(connection: Connection): Promise<string> {
  const init: RequestInit = { credentials: 'include', cache: 'no-store' }
  try {
    const url = new URL(connection.tokenUrl!, document.baseURI)
    const { token } = await readJson<{ token: unknown }>(connection, url, init)
    if (token && typeof token === 'string') return token
  } catch (cause) {
    throw new NoToken(undefined, { cause })
  }
  throw new NoToken()
}

/** A JWT's `sub`; empty if it has none, or is no JWT. Checking the signature is the server's job. */
export function subjectOf(token: string): string {
  try {
    const payload = atob(token.split('.')[1]!.replaceAll('-', '+').replaceAll('_', '/'))
    const { sub } = JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, byte => byte.charCodeAt(0))))
    return typeof sub === 'string' || typeof sub === 'number' ? `${sub}` : ''
  } catch {
    return ''
  }
}
