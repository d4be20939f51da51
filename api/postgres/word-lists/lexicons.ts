import { LRUCache } from 'lru-cache'
import { Lexicon } from '../../text/lexicon.ts'
import { type Call, callerKey } from '../call.ts'
import type { Catalog } from '../catalog.ts'
import type { Database, Version } from '../database.ts'
import { WORD_LISTS } from '../indexes/functions.ts'
import { qualified } from '../sql.ts'
import type { WordListSql } from './statements.ts'

interface Entry {
  /** When a stored list was built, or the database's version when a live one was read. */
  version: Version
  lexicon: Lexicon
  /** Until when a live list stands although there have been commits. */
  goodUntil: number
}

interface Versions {
  version: Version
  stored: Map<string, string>
}

export type LexiconCache = LRUCache<string, Entry>

const CACHE_BYTES = 32_000_000
/** A list that takes longer to read is read again only after a hundred times as long. */
const QUICK_MS = 100
const STORED = `SELECT name, built_at::text FROM ${qualified(WORD_LISTS)}`
const ONE = `SELECT words, array_to_string(counts, ' ') AS counts FROM ${qualified(WORD_LISTS)} WHERE name = $1`

export function createLexiconCache(): LexiconCache {
  return new LRUCache({ maxSize: CACHE_BYTES, sizeCalculation: ({ lexicon }) => lexicon.bytes })
}

/** The words of one database's tables: those that `index` stored, or else read from the rows. */
export class Lexicons {
  /** A search, known by its call, asks once what there is. */
  readonly #versions = new WeakMap<Call, Promise<Versions>>()

  constructor(
    private readonly database: Database,
    private readonly key: number,
    private readonly cache: LexiconCache,
  ) {}

  async of(list: WordListSql, catalog: Catalog, call: Call): Promise<Lexicon> {
    const asked = this.#versions.get(call) ?? this.#readVersions(catalog, call)
    this.#versions.set(call, asked)
    const { version: current, stored } = await asked
    // A filter may read the caller's settings, and a stored list was made without them.
    const builtAt = call.identity && list.description.volatile ? undefined : stored.get(list.name)
    const key = `${this.key} ${list.name} ${builtAt ? '' : callerKey(call)}`
    const known = this.cache.get(key)
    const isCurrent = known?.version !== undefined && known.version === (builtAt ?? current)
    if (known && (isCurrent || (!builtAt && Date.now() < known.goodUntil))) return known.lexicon

    const started = Date.now()
    const statement = builtAt
      ? { text: ONE, values: [list.name] }
      : { text: list.live(), table: list.description.table }
    const [row] = await this.database.read<{ words: string; counts: string }>(statement, call)
    const lexicon = new Lexicon(row?.words ?? '', Uint32Array.from(row?.counts.match(/\d+/g) ?? [], Number))
    const took = Date.now() - started
    this.cache.set(key, {
      version: builtAt ?? current,
      lexicon,
      goodUntil: took > QUICK_MS ? Date.now() + 100 * took : 0,
    })
    return lexicon
  }

  async #readVersions(catalog: Catalog, call: Call): Promise<Versions> {
    const statements = catalog.has(WORD_LISTS) ? [{ name: 'word lists', text: STORED }] : []
    const {
      version,
      results: [rows = []],
      failure,
    } = await this.database.transaction<{ name: string; built_at: string }>(statements, call)
    // The lists may have just been dropped, or be closed to this role.
    if (failure && failure.reason !== 'missing' && failure.reason !== 'denied') throw failure
    return { version, stored: new Map(rows.map(row => [row.name, row.built_at])) }
  }
}
