import type { CatalogCache } from '../postgres/catalog.ts'
import type { TableName } from '../postgres/description.ts'

/** Whether a table exists. If its database is down or slow the last answer stands, since other sources wait for this. */
export class TableWatch {
  #exists = false
  #looking: Promise<void> | undefined

  constructor(
    private readonly catalogs: CatalogCache,
    private readonly table: TableName,
    private readonly patienceMs: number,
  ) {}

  async exists(): Promise<boolean> {
    await (this.#looking ??= this.#look().finally(() => (this.#looking = undefined)))
    return this.#exists
  }

  #look(): Promise<void> {
    return new Promise(resolve => {
      const timer = setTimeout(resolve, this.patienceMs)
      void this.catalogs
        .get([this.table])
        .then(
          catalog => (this.#exists = catalog.has(this.table)),
          () => {},
        )
        .then(() => resolve(clearTimeout(timer)))
    })
  }
}
