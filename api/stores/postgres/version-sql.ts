// SQL for the versions of a table's rows. A row's `xmin` is the transaction that wrote it, so a scan of those unpacks no
// text. Where there is none, as in a view, a hash of what is searched takes its place.
import { type Lookup, lookupsOf, lookupsOfChild, type Reference } from '../../core/description.ts'
import { BUCKETS } from '../../core/tracking.ts'
import type { CatalogTable } from './catalog.ts'
import { KeySql } from './key-sql.ts'
import type { RelationSql } from './relation-sql.ts'
import type { SearchedCells } from './row-sql.ts'
import { allOf, anyOf } from './sql.ts'
import type { TableSql } from './table-sql.ts'

/** The table's own rows, or those of a child. */
interface Part {
  from: string
  relations: RelationSql[]
  /** The id of the row that each belongs to. */
  key: KeySql
  where: string
  lookups: Lookup[]
  stamp: string
  time: string
}

/** Past so many changes, comparing checksums costs less than listing them. */
const MOST_RECENT = 5000
const VERSIONS_PER_ROW = 2000

export class VersionSql {
  /** Whether `xmin` tells every change, so that the recent rows can be asked for. */
  readonly hasXmins: boolean
  /**
   * For each part: `count`, and the `ids` of its rows that transaction `$1` or a later one wrote, unless they are too many.
   * For each table that a path leads through: the `keys` of such rows, and sums of the hashes of all keys and of those.
   */
  readonly probes: { parts: string[]; referred: { probe: string; dependents: string }[] }
  readonly #parts: Part[]

  constructor(
    { relation, key, children, description, epoch, indexed, inactive, catalog }: TableSql,
    cells: SearchedCells,
    hasXmin: (table: CatalogTable) => boolean,
  ) {
    const allHaveXmin = (relations: RelationSql[]): boolean => relations.every(own => hasXmin(catalog.table(own.table)))
    const partOf = (part: Omit<Part, 'stamp'>, searched: string[], beside: string[] = []): Part => {
      const [holder] = part.relations as [RelationSql]
      // A path counts by its text, so that a change to another column does not bring back all the rows that refer to it.
      const values = allHaveXmin(part.relations)
        ? [...part.relations.map(xminOf), ...part.lookups.map(lookup => hashOf(holder.value(lookup).text)), ...beside]
        : searched.map(hashOf)
      return { ...part, stamp: hashOf(`concat(${[part.key.text, ...values].join(", ' ', ")})`) }
    }
    this.#parts = [
      partOf(
        {
          from: relation.name,
          relations: [relation],
          key,
          where: indexed,
          lookups: lookupsOf(description),
          time: epoch,
        },
        cells.own,
        inactive ? [inactive] : [],
      ),
      ...children.map((child, place) => {
        const { from, relations, parent, description: own } = child
        const where = allOf([parent.isPresent, child.indexed])
        return partOf(
          { from, relations, key: parent, where, lookups: lookupsOfChild(own), time: 'NULL::float8' },
          cells.children[place] ?? [],
        )
      }),
    ]

    const paths = this.#parts.flatMap(part =>
      waysOf(part.lookups).map(via => ({ part, via, end: (part.relations[0] as RelationSql).end(via) })),
    )
    this.hasXmins = allHaveXmin([...this.#parts.flatMap(part => part.relations), ...paths.map(({ end }) => end)])
    this.probes = {
      parts: this.#parts.map(
        ({ from, relations, key: own, where }) => `
          SELECT count(*) FILTER (WHERE ${where})::float8 AS count, ${listOf(own, `${isRecent(relations)} AND ${own.isPresent}`)} AS ids FROM ${from}`,
      ),
      referred: paths.map(({ part, via, end }) => {
        const own = new KeySql(end, via.at(-1)?.key ?? [])
        const recent = `${isRecent([end])} AND ${own.isPresent}`
        const sum = (filter: string): string => `coalesce(sum(${hashOf(own.text)}) FILTER (WHERE ${filter}), 0)::float8`
        return {
          probe: `SELECT ${sum('true')} AS sum, ${sum(recent)} AS "recentSum", ${listOf(own, recent)} AS ids FROM ${end.from}`,
          dependents: `SELECT DISTINCT ${part.key.text} AS id FROM ${part.from}
            WHERE ${refersToAny(part.relations[0] as RelationSql, via)} AND ${part.where} LIMIT ${MOST_RECENT + 1}`,
        }
      }),
    }
  }

  /** A `bucket` and its `sum` in each row. */
  checksums(of: 'counts' | 'stamps'): string {
    const sums = this.#parts.map(
      ({ from, key, where, stamp }) =>
        `SELECT ${bucketOf(key.text)} AS bucket, ${of === 'counts' ? 'count(*)' : `sum(${stamp})`} AS sum FROM ${from} WHERE ${where} GROUP BY 1`,
    )
    return `SELECT bucket, sum(sum)::float8 AS sum FROM (${sums.join(' UNION ALL ')}) AS parts GROUP BY 1`
  }

  /** The versions of the ids in `$1`. */
  get ofIds(): string {
    // Each part may have its own type of key, so each gets the ids as a parameter of its own.
    return `SELECT id, bucket, count, stamp FROM (${this.#versions((key, place) => key.isOneOf(`$${place + 1}`))}) AS versions`
  }

  get partCount(): number {
    return this.#parts.length
  }

  /** The versions in the buckets in `$1`, or all if that is null, newest first. Many come in each row, as JSON text. */
  inBuckets(limit: number): string {
    const versions = this.#versions(key => `($1::int[] IS NULL OR ${bucketOf(key.text)} = ANY($1::int[]))`)
    return `
      SELECT count(*)::int, json_agg(json_build_array(id, bucket, count, stamp))::text FROM (
        SELECT *, (row_number() OVER (ORDER BY time DESC NULLS LAST) - 1) / ${VERSIONS_PER_ROW} AS batch FROM (${versions} LIMIT ${limit}) AS versions
      ) AS batches GROUP BY batch ORDER BY batch`
  }

  #versions(isWanted: (key: KeySql, place: number) => string): string {
    const rows = this.#parts.map(
      ({ from, key, where, stamp, time }, place) =>
        `SELECT ${key.text} AS id, ${stamp} AS stamp, ${time} AS time FROM ${from} WHERE ${where} AND ${isWanted(key, place)}`,
    )
    return `SELECT id, ${bucketOf('id')} AS bucket, count(*)::int AS count, sum(stamp)::float8 AS stamp, max(time) AS time
      FROM (${rows.join(' UNION ALL ')}) AS parts GROUP BY id`
  }
}

export function isTooMany(ids: unknown[]): boolean {
  return ids.length > MOST_RECENT
}

function hashOf(value: string): string {
  return `hashtext((${value})::text COLLATE "C")`
}

function bucketOf(id: string): string {
  return `(${hashOf(id)} & ${BUCKETS - 1})`
}

function xminOf(relation: RelationSql): string {
  return `${relation.name}.xmin`
}

/** Transaction ids wrap around, and only their ages can be compared. A frozen row keeps its old id, which may seem to lie ahead. */
function isRecent(relations: RelationSql[]): string {
  return anyOf(relations.map(xminOf).map(xmin => `age(${xmin}) <= (SELECT age($1::xid)) AND age(${xmin}) >= 0`))
}

function listOf(key: KeySql, filter: string): string {
  return `to_json((array_agg(${key.text}) FILTER (WHERE ${filter}))[1:${MOST_RECENT + 1}])`
}

/** Each start of each path, once. */
function waysOf(lookups: Lookup[]): Reference[][] {
  const ways = lookups.flatMap(({ via }) => via.map((_, step) => via.slice(0, step + 1)))
  return [...new Map(ways.map(via => [JSON.stringify(via), via])).values()]
}

/** Whether a row leads to one of the keys in `$1`. */
function refersToAny(own: RelationSql, via: Reference[]): string {
  const referrers = [own, ...own.follow(via).map(({ relation }) => relation)]
  const from = (step: number): string => {
    const [referrer, { columns, key }] = [referrers[step] as RelationSql, via[step] as Reference]
    if (step === via.length - 1) return new KeySql(referrer, columns).isOneOf('$1')
    const next = referrers[step + 1] as RelationSql
    return `(${referrer.columns(columns)}) IN (SELECT ${next.columns(key)} FROM ${next.from} WHERE ${from(step + 1)})`
  }
  return from(0)
}
