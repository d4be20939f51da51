// The parts that a table's rows come from, and SQL for their ledgers.
import { BUCKETS } from '../../core/changes.ts'
import { type Condition, type Lookup, lookupsOf, lookupsOfChild, type Reference } from '../../core/description.ts'
import { conditionSql } from './condition-sql.ts'
import { KeySql } from './key-sql.ts'
import type { RelationSql } from './relation-sql.ts'
import type { TableSql } from './table-sql.ts'

export interface Part {
  from: string
  key: string
  /** Which of its rows count. */
  where: string
  /** It has no condition, and its key cannot be null. */
  countsEveryRow: boolean
  /** Its table's, if the server's tally is to count its rows. A join has none, and a small table is sooner counted. */
  talliedOid?: string
  xmins: string[]
  /** What makes a row's version, beside its key. */
  version: string[]
  /** For the table's own rows, the time of a key and the order of the keys. */
  time?: string
  order?: string
  /** Selects the ids of the rows that lead to one of the keys in `$1`, if those are not ids themselves. */
  affected?: string
}

/** A table that foreign keys lead to, with the columns that are read there. */
interface Referred {
  via: Reference[]
  columns: Set<string>
}

/** The table's own rows or a child's, which a row's id is the `key` of. */
type Holder = Pick<Part, 'from' | 'key' | 'where'>

/** `conditions` are for the table's own rows. */
export function partsOf(sql: TableSql, conditions: Condition[]): Part[] {
  const own = {
    from: sql.relation.name,
    key: sql.key.value,
    where: sql.visible(conditions),
    countsEveryRow: conditions.length === 0 && !sql.key.isNullable,
    talliedOid: sql.relation.oidIfLarge,
    xmins: [xminOf(sql.relation)],
    version: [xminOf(sql.relation)],
    time: `max(${sql.epoch})`,
    order: `ORDER BY max(${sql.epoch}) NULLS FIRST, max(${sql.key.sortText}) DESC`,
  }
  const children = sql.children.map(({ from, parent, where, relation, relations, description }) => ({
    from,
    key: parent.value,
    where,
    countsEveryRow: !description.where?.length && !parent.isNullable,
    talliedOid: description.through ? undefined : relation.oidIfLarge,
    xmins: relations.map(xminOf),
    version: relations.map(xminOf),
  }))
  const referred = referredBy(lookupsOf(sql.description)).map(table => referredPart(own, sql.relation, table))
  const referredByChildren = sql.children.flatMap(({ from, parent, where, relation, description }) =>
    referredBy(lookupsOfChild(description)).map(table =>
      referredPart({ from, key: parent.value, where }, relation, table),
    ),
  )
  return [own, ...children, ...referred, ...referredByChildren]
}

export function counted({ key, where }: Holder): string {
  return `${key} IS NOT NULL AND ${where}`
}

export function bucketOf({ key }: Part): string {
  return `(hashtext(${key}::text COLLATE "C") & ${BUCKETS - 1})`
}

export function stampOf({ key, version }: Part): string {
  return `hashtext(concat_ws(' ', ${[key, ...version].join(', ')}) COLLATE "C")`
}

/** For a statement that groups by the key. */
export function entryColumns(part: Part): string {
  const filter = `FILTER (WHERE ${counted(part)})`
  return `${part.key}::text, ${bucketOf(part)}, count(*) ${filter}::int, coalesce(sum(${stampOf(part)}) ${filter}, 0)::float8`
}

/** Lookups that go the same way share their parts, since each part costs a scan. */
function referredBy(lookups: Lookup[]): Referred[] {
  const byWay = new Map<string, Referred>()
  for (const { via: whole, column } of lookups) {
    for (let length = 1; length <= whole.length; length++) {
      const via = whole.slice(0, length)
      const referred = byWay.get(JSON.stringify(via)) ?? { via, columns: new Set() }
      for (const name of whole[length]?.columns ?? [column]) referred.columns.add(name)
      byWay.set(JSON.stringify(via), referred)
    }
  }
  return [...byWay.values()]
}

function referredPart(holder: Holder, own: RelationSql, { via, columns }: Referred): Part {
  const relation = own.end(via)
  const key = new KeySql(relation, via.at(-1)?.key ?? [])
  return {
    from: relation.from,
    key: key.value,
    where: 'true',
    countsEveryRow: !key.isNullable,
    talliedOid: relation.oidIfLarge,
    xmins: [xminOf(relation)],
    // By its text, so that a change to another of its columns does not bring back all the rows that refer to it.
    version: [
      ...[...columns].map(name => `quote_nullable(${relation.text(name)})`),
      conditionSql({ all: via.at(-1)?.where ?? [] }, relation.table),
    ],
    affected: `SELECT DISTINCT ${holder.key}::text AS id FROM ${holder.from} WHERE ${refersToAny(own, via)} AND ${counted(holder)}`,
  }
}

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

function xminOf(relation: RelationSql): string {
  return `${relation.name}.xmin`
}
