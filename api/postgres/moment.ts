import type { Database } from './database.ts'
import type { Query } from './query.ts'

/** What a search first asks of a database, once for all its tables there. */
export interface Moment {
  /** The same for as long as nothing is committed. */
  version: string
  /** The query in this database's lower case. */
  needle: string
  /** Whether it is UTF-8 and gives ASCII letters their usual lower case, as a Turkish locale does not. */
  plainAscii: boolean
}

// A replica's snapshot does not show every commit, so its place in the log counts too.
const MOMENT = `
  SELECT concat_ws(' ', pg_current_snapshot(), pg_last_wal_replay_lsn(), pg_postmaster_start_time()) AS version,
    lower($1::text) AS needle, getdatabaseencoding() = 'UTF8' AND lower('I') = 'i' AS "plainAscii"`

export class Moments {
  readonly #asked = new WeakMap<Query, Promise<Moment>>()

  constructor(private readonly database: Database) {}

  of(query: Query, signal: AbortSignal): Promise<Moment> {
    let moment = this.#asked.get(query)
    if (!moment) {
      const statement = { name: 'moment', text: MOMENT, values: [query.text] }
      moment = this.database.read<Moment>(statement, signal).then(([row]) => row as Moment)
      this.#asked.set(query, moment)
    }
    return moment
  }
}
