import type { SecretNames } from '../../text/secrets.ts'
import type { Connection } from './connect.ts'
import type { Limits } from './database.ts'
import { Server } from './server.ts'

/** One pool and one catalog for each database, however many sources are in it. */
export class Servers {
  readonly #open = new Map<string, Server>()

  constructor(
    private readonly limits: Limits,
    readonly secrets: SecretNames,
  ) {}

  get(connection: Connection): Server {
    const key = JSON.stringify(connection)
    const server = this.#open.get(key) ?? new Server(connection, this.limits, this.secrets)
    this.#open.set(key, server)
    return server
  }

  /** Whether each answers. */
  async ping(): Promise<boolean[]> {
    const answers = await Promise.allSettled([...this.#open.values()].map(server => server.snapshots.take()))
    return answers.map(({ status }) => status === 'fulfilled')
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ database }) => database.close()))
  }
}
