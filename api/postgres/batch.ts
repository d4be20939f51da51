import pg from 'pg'
import type { Statement } from './sql.ts'

/** The statements that a connection has prepared. The prefix is for PGlite, where connections share a session. */
export interface Prepared {
  prefix: string
  names: Set<string>
}

/** pg has this for its own queries, but its types leave it out. */
const { prepareValue } = (pg as unknown as { utils: { prepareValue(value: unknown): unknown } }).utils

const { BOOL, FLOAT4, FLOAT8, INT4, JSON: JSON_TYPE } = pg.types.builtins
/** pg's own are global, and an application that mounts the API may have changed them. */
const PARSERS = new Map<number, (text: string) => unknown>([
  [BOOL, text => text === 't'],
  [FLOAT4, Number],
  [FLOAT8, Number],
  [INT4, Number],
  [JSON_TYPE, JSON.parse],
])

/**
 * Statements that the server answers all at once, up to the first that fails. pg's own pipeline ends each one with a
 * Sync, and the packet and wake-up for each cost more than an indexed statement does.
 */
export class Batch implements pg.Submittable {
  /** The rows of each statement that has finished. */
  readonly results: pg.QueryResultRow[][] = []
  readonly done: Promise<void>
  #settle: (error?: unknown) => void = () => {}
  #fields: { name: string; parse(text: string): unknown }[] = []
  #rows: pg.QueryResultRow[] = []

  constructor(
    private readonly statements: Statement[],
    private readonly prepared: Prepared | undefined,
  ) {
    this.done = new Promise((resolve, reject) => (this.#settle = error => (error ? reject(error) : resolve())))
  }

  submit(connection: pg.Connection): void {
    const sent = new Set<string>()
    connection.stream.cork()
    for (const { text, values = [], name: own } of this.statements) {
      const name = this.prepared && own ? this.prepared.prefix + own : ''
      if (!own || !this.prepared || !(this.prepared.names.has(own) || sent.has(own))) {
        // It may be there from a run that failed.
        if (name) connection.close({ type: 'S', name }, true)
        connection.parse({ name, text, types: [] }, true)
      }
      if (own) sent.add(own)
      connection.bind({ statement: name, values: values as string[], valueMapper: value => prepareValue(value) }, true)
      connection.describe({ type: 'P' }, true)
      connection.execute({}, true)
    }
    connection.sync()
    connection.stream.uncork()
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#fields = fields.map(({ name, dataTypeID }) => ({
      name,
      parse: PARSERS.get(dataTypeID) ?? pg.types.getTypeParser(dataTypeID),
    }))
  }

  handleDataRow({ fields: texts }: { fields: (string | null)[] }): void {
    const row: pg.QueryResultRow = {}
    for (const [place, { name, parse }] of this.#fields.entries())
      row[name] = texts[place] == null ? null : parse(texts[place])
    this.#rows.push(row)
  }

  handleCommandComplete(): void {
    const { name } = this.statements[this.results.length] ?? {}
    if (name) this.prepared?.names.add(name)
    this.results.push(this.#rows)
    this.#rows = []
  }

  handleError(error: Error): void {
    this.#settle(error)
  }

  handleReadyForQuery(): void {
    this.#settle()
  }
}
