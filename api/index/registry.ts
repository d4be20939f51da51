// Which index each table has, and the memory that they share.
import pLimit, { type LimitFunction } from 'p-limit'
import type { Identity } from '../core/call.ts'
import type { Logger } from '../core/logger.ts'
import type { Source, Table } from '../core/source.ts'
import type { Moment } from '../core/tracking.ts'
import type { EmbeddingsClient } from './embeddings/client.ts'
import { EmbeddedTable } from './embeddings/embedded-table.ts'
import { takeOverVectors } from './embeddings/take-over.ts'
import { type FileNames, fileNamesOf, Folder } from './folder.ts'
import { TableFiles } from './table-files.ts'
import { TableIndex, TooLarge } from './table-index.ts'

export interface IndexPolicy {
  /** Which tables' indexes are written to files: all, those that have files already, or none. */
  files: 'all' | 'existing' | 'none'
  /** It ends soon, and so starts no long work in the background. */
  isCommand?: boolean
  /** How many large tables are read at a time. Default: 1. */
  jobs?: number
}

export interface IndexSettings extends IndexPolicy {
  dir: string
  timeoutMs: number
  maxLagMs: number | undefined
  /** For the indexes that have no files, together. */
  mostBytes: number
  embeddings: EmbeddingsClient | undefined
  logger: Logger
}

interface Slot {
  /** The start of its files' names, which changes with all that it depends on. */
  name: string
  index: TableIndex
  isCallers: boolean
  /** What it may take, while it is being built. */
  reservedBytes: number
  refused?: { error: TooLarge; until: number }
}

/** No statement of a sync may take longer. */
const STATEMENT_TIMEOUT_MS = 600_000
const TRY_LARGE_AGAIN_MS = 3_600_000
/** So that countless callers with no rows cannot fill the memory either. */
const LEAST_INDEX_BYTES = 20_000

export class Registry {
  readonly folder: Folder
  /** The one that was used last is last. */
  readonly #slots = new Map<string, Slot>()
  readonly #embedded = new Map<string, EmbeddedTable>()
  readonly #names = new WeakMap<Table, FileNames>()
  readonly #warned = new Set<string>()
  readonly #inTurn: LimitFunction

  constructor(
    private readonly settings: IndexSettings,
    private readonly signal: AbortSignal,
  ) {
    this.folder = new Folder(settings.dir)
    this.#inTurn = pLimit(settings.jobs ?? 1)
  }

  namesOf(source: Source, table: Table): FileNames {
    const names = this.#names.get(table) ?? fileNamesOf(source, table)
    this.#names.set(table, names)
    return names
  }

  /** The shared index, or with an identity that caller's own. Gives an error if it can have none. */
  indexOf(source: Source, table: Table, caller?: Identity): TableIndex | Error {
    if (table.tracking.obstacle) return new Error(table.tracking.obstacle)
    const names = this.namesOf(source, table)
    const identity = caller && { role: caller.role, settings: caller.settings }
    const key = `${names.table} ${JSON.stringify(identity)}`
    const known = this.#slots.get(key)
    if (known && known.name !== names.index) void known.index.close()
    const slot = known?.name === names.index ? known : this.#newSlot(source, table, identity)
    this.#slots.delete(key)
    this.#slots.set(key, slot)
    slot.index.table = table
    const { refused } = slot
    return refused && Date.now() < refused.until && !slot.index.hasFiles ? refused.error : slot.index
  }

  async catchUp(source: Source, index: TableIndex, moment: Moment): Promise<void> {
    const { table, follower } = index
    const [isFirst, started] = [!follower.reached && !follower.isBusy, Date.now()]
    try {
      await follower.catchUp(table.tracking.changesByCommit.rows ? moment : { ...moment, version: undefined })
    } catch (error) {
      const slot = this.#slotOf(index)
      if (slot) slot.reservedBytes = 0
      if (slot && error instanceof TooLarge) {
        slot.refused = { error, until: Date.now() + TRY_LARGE_AGAIN_MS }
        this.warnOnce(source, table, { cause: error.message }, 'A table is searched without an index')
      }
      throw error
    }
    if (!isFirst || this.#slotOf(index)?.isCallers) return
    const details = { ...describe(source, table), rows: index.rowCount, milliseconds: Date.now() - started }
    if (details.milliseconds > 1000) this.settings.logger.info?.(details, 'An index is ready')
    this.embeddingsOf(source, table)?.follow()
  }

  /** Undefined unless its source is searched by meaning. */
  embeddingsOf(source: Source, table: Table): EmbeddedTable | undefined {
    const { embeddings: client, logger, isCommand = false } = this.settings
    const index = source.semantic && client && !table.tracking.restriction && this.indexOf(source, table)
    if (!client || !(index instanceof TableIndex)) return undefined
    const { table: name } = this.namesOf(source, table)
    const call = { signal: this.signal, timeoutMs: STATEMENT_TIMEOUT_MS }
    const job = { source, client, call, logger, isCommand }
    const embedded = this.#embedded.get(name) ?? new EmbeddedTable(index, this.folder, name, job)
    this.#embedded.set(name, embedded)
    return Object.assign(embedded, { index })
  }

  warnOnce(source: Source, table: Table, details: object, message: string): void {
    const all = { ...describe(source, table), ...details }
    const key = JSON.stringify([all, message])
    if (!this.#warned.has(key)) this.settings.logger.warn(all, message)
    this.#warned.add(key)
  }

  async close(): Promise<void> {
    await Promise.all([...this.#embedded.values()].map(embedded => embedded.close()))
    await Promise.all([...this.#slots.values()].map(({ index }) => index.close()))
  }

  #newSlot(source: Source, table: Table, identity: Identity | undefined): Slot {
    const { files, mostBytes } = this.settings
    const names = this.namesOf(source, table)
    // Skill files are read in no time.
    const mayHaveFiles = !identity && !table.tracking.isInMemory
    const index = new TableIndex(table, {
      call: { signal: this.signal, timeoutMs: STATEMENT_TIMEOUT_MS, identity },
      withPassages: Boolean(source.semantic) && !identity,
      files: mayHaveFiles ? new TableFiles(this.folder, names, files === 'all') : undefined,
      mayWrite: files !== 'none',
      mostBytes,
      reserve: bytes => this.#reserve(slot, bytes),
      inTurn: this.#inTurn,
      warn: (details, message) => this.warnOnce(source, table, details, message),
      onSaved: () => takeOverVectors(this.folder, names.table, { isNeeded: Boolean(source.semantic), removes: true }),
    })
    const slot: Slot = { name: names.index, index, isCallers: identity !== undefined, reservedBytes: 0 }
    return slot
  }

  #slotOf(index: TableIndex): Slot | undefined {
    return [...this.#slots.values()].find(slot => slot.index === index)
  }

  /** Whether an index may take so many bytes. Callers' own indexes make room for it, the least recently used first. */
  #reserve(own: Slot, bytes: number): boolean {
    const takenBy = ({ index, reservedBytes, isCallers }: Slot): number =>
      index.hasFiles ? 0 : Math.max(reservedBytes, isCallers ? LEAST_INDEX_BYTES : 0)
    const others = [...this.#slots].filter(([, slot]) => slot !== own)
    const movable = others.filter(([, { isCallers, index }]) => isCallers && !index.follower.isBusy)
    const sumOf = (slots: [string, Slot][]): number => slots.reduce((sum, [, slot]) => sum + takenBy(slot), 0)
    let excess = sumOf(others) + bytes - this.settings.mostBytes
    if (excess > sumOf(movable)) return false
    for (const [key, slot] of movable) {
      if (excess <= 0) break
      excess -= takenBy(slot)
      this.#slots.delete(key)
    }
    own.reservedBytes = bytes
    return true
  }
}

function describe({ butler, category }: Source, { name }: Table): object {
  return { butler, category, table: name }
}
