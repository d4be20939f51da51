import { within } from '../../core/call.ts'
import type { TableName } from '../../core/description.ts'
import type { CatalogCache } from './catalog.ts'

/** Whether a table exists. If its database is down or slow the last answer stands, since other sources wait for this. */
export class TableWatch {
  /** Undefined until the database has answered once. */
  exists: boolean | undefined
  #looking: Promise<void> | undefined

  constructor(
    private readonly catalogs: CatalogCache,
    private readonly table: TableName,
  ) {}

  /** Brings `exists` up to date, and waits for that no longer than `waitMs`. */
  refresh(waitMs: number): Promise<void> {
    return within(waitMs, (this.#looking ??= this.#look()))
  }

  async #look(): Promise<void> {
    // The sources in that database report the failure.
    const catalog = await this.catalogs.get([this.table]).catch(() => undefined)
    if (catalog) this.exists = catalog.has(this.table)
    this.#looking = undefined
  }
}
