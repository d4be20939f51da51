import { type Connection, readJson } from './http.ts'

/** The host's `token-url` failed, or answered with no token, as a login page does. */
export class NoToken extends Error {}

const tokens = new WeakMap<Connection, Promise<string>>()

/** The signed-in user's token. Requests share one fetch, also those that the API has `refused` the same token. */
export function tokenFor(connection: Connection, refused?: Promise<string>): Promise<string> {
  const known = tokens.get(connection)
  if (known && known !== refused) return known
  const token = fetchToken(connection).catch(() => {
    if (tokens.get(connection) === token) forgetToken(connection)
    throw new NoToken()
  })
  tokens.set(connection, token)
  return token
}

export function forgetToken(connection: Connection): void {
  tokens.delete(connection)
}

async function fetchToken(connection: Connection): Promise<string> {
  const url = new URL(connection.tokenUrl!, document.baseURI)
  const { token } = await readJson<{ token: unknown }>(connection, url, { credentials: 'include', cache: 'no-store' })
  if (!token || typeof token !== 'string') throw new NoToken()
  return token
}
