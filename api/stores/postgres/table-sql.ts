import { splitConditions } from '../../core/dependence.ts'
import type { ChildDescription, Condition, TableDescription } from '../../core/description.ts'
import type { FilterTest } from '../../core/filters.ts'
import type { Filters } from '../../core/narrowing.ts'
import type { PostgresCatalog } from './catalog.ts'
import { conditionSql, ruleSql } from './condition-sql.ts'
import { FilterSql } from './filter-sql.ts'
import { KeySql } from './key-sql.ts'
import { RelationSql } from './relation-sql.ts'
import { allOf, literal, type Parameters } from './sql.ts'

export interface ChildSql {
  description: ChildDescription
  relation: RelationSql
  /** Its table, and the one through which its rows name their parent. */
  relations: RelationSql[]
  from: string
  /** The parent's id. */
  parent: KeySql
  where: string
  /** The part of that which depends on the row alone. */
  indexed: string
  /** What tells its rows apart, if only some callers may see them. */
  key?: string
}

/** The parts of a described table's statements that do not depend on what is searched for. */
export class TableSql {
  readonly relation: RelationSql
  readonly children: ChildSql[]
  readonly key: KeySql
  readonly filters: FilterSql[]
  readonly epoch: string
  /** What the rows in its index meet. The other conditions are asked for each caller. */
  readonly indexed: string
  readonly inactive: string | undefined
  /** The order within a rank. */
  readonly order: string

  constructor(
    readonly description: TableDescription,
    readonly catalog: PostgresCatalog,
  ) {
    const relation = (this.relation = new RelationSql(description.table, catalog))
    this.children = (description.children ?? []).map((child, place) => childSql(child, place, catalog))
    this.key = new KeySql(relation, description.id)
    this.filters = (description.filters ?? []).map(
      ({ name, value }) => new FilterSql(name, value, relation, catalog.contents.encoding),
    )
    this.epoch = relation.epoch(description.time)
    this.indexed = this.#meeting(splitConditions(description.where).indexed)
    this.inactive = description.inactive && `${conditionSql(description.inactive, description.table)} IS TRUE`
    this.order = [...relation.newestFirst(description.time), this.key.sortText].join(', ')
  }

  /** What a row must meet to be shown to the user of these parameters. */
  visible(parameters: Parameters): string {
    return allOf([this.#meeting(this.description.where), ruleSql(this.description.visible, parameters)])
  }

  /** The same for a row of a child. */
  childVisible({ where, description }: ChildSql, parameters: Parameters): string {
    return allOf([where, ruleSql(description.visible, parameters)])
  }

  hasVisibleParent({ parent }: ChildSql, parameters: Parameters): string {
    return `(${parent.columns}) IN (SELECT ${this.key.columns} FROM ${this.relation.name} WHERE ${this.visible(parameters)})`
  }

  filtered({ after, before, owners, session, tests = [] }: Filters, parameters: Parameters): string {
    const { relation, description } = this
    const { conversation } = description
    const conditions = [this.visible(parameters), ...tests.map(test => this.#passes(test, parameters))]
    if (after) conditions.push(relation.compareTime(description.time, '>=', () => parameters.add(after, 'timestamptz')))
    if (before)
      conditions.push(relation.compareTime(description.time, '<', () => parameters.add(before, 'timestamptz')))
    if (session !== undefined && conversation) {
      const [text, prefix = ''] =
        conversation.row === 'message' ? [relation.text(conversation.session), conversation.prefix] : [this.key.text]
      conditions.push(`${text} = ${parameters.add(prefix + session, 'text')}`)
    }
    if (owners && description.owner) {
      const lower = (name: string): string => `lower(${name} COLLATE "default")`
      conditions.push(
        `${lower(relation.value(description.owner).text)} IN (SELECT ${lower('name')} FROM unnest(${parameters.add(owners, 'text[]')}) AS name)`,
      )
    }
    return allOf(conditions)
  }

  /** Joins one value for each child table, made by `aggregate` from the rows of one of `parents` that count, and names those values. */
  joinChildren(
    parents: string,
    counts: (child: ChildSql) => string,
    aggregate: (child: ChildSql, place: number) => string,
  ): { joins: string; values: string[] } {
    // No column of a user's is likely to have these names, which a `where` could otherwise mistake.
    const joins = this.children.map((child, place) => {
      const where = allOf([counts(child), ...this.#shares(child), `(${child.parent.columns}) IN (${parents})`])
      return `LEFT JOIN (SELECT ${child.parent.value}, ${aggregate(child, place)} FROM ${child.from} WHERE ${where} GROUP BY 1)
        AS "child ${place}"("child's parent", "child's text") ON "child ${place}"."child's parent" = ${this.key.value}`
    })
    return { joins: joins.join(' '), values: this.children.map((_, place) => `"child ${place}"."child's text"`) }
  }

  #meeting(conditions: Condition[] = []): string {
    return allOf([this.key.isPresent, ...conditions.map(condition => conditionSql(condition, this.description.table))])
  }

  #shares({ description: { shares = [] }, relation, parent }: ChildSql): string[] {
    const own = new RelationSql(this.description.table, this.catalog, 'parent row')
    const isParent = `(${new KeySql(own, this.description.id).columns}) = (${parent.columns})`
    return shares.map(
      share =>
        `EXISTS (SELECT FROM ${own.from} WHERE ${isParent} AND ${own.plainText(share.parents)} IS NOT DISTINCT FROM ${relation.plainText(share.own)})`,
    )
  }

  #passes(test: FilterTest, parameters: Parameters): string {
    return this.filters.find(({ filter }) => filter.name === test.name)?.equalsAny(test, parameters) ?? 'false'
  }
}

function childSql(description: ChildDescription, place: number, catalog: PostgresCatalog): ChildSql {
  const { table, parent, through, where = [] } = description
  const relation = new RelationSql(table, catalog)
  const other = through && new RelationSql(through.table, catalog)
  const relations = other ? [relation, other] : [relation]
  const { indexed, asked } = splitConditions(where)
  const isGuarded =
    asked.length > 0 || description.visible || relations.some(own => catalog.table(own.table).hasPolicies)
  const { primaryKey } = catalog.table(table)
  // Rows that are equal in every column are seen by the same callers.
  const identity = primaryKey.length > 0 ? new KeySql(relation, primaryKey).text : `md5((${relation.name}.*)::text)`
  const common = {
    description,
    relation,
    relations,
    where: conditionSql({ all: where }, table),
    indexed: conditionSql({ all: indexed }, table),
    key: isGuarded ? `('${place} ' || ${identity})` : undefined,
  }
  if (!other) return { ...common, from: relation.name, parent: new KeySql(relation, parent) }
  const named = `${new KeySql(relation, parent).value}::text`
  const key = `split_part(substr(${named}, ${through.prefix.length + 1}), ':', 1)`
  const from = `${relation.name} JOIN ${other.name} ON starts_with(${named}, ${literal(through.prefix)}) AND ${key} = ${other.column(through.key)}::text`
  return { ...common, from, parent: new KeySql(other, through.parent) }
}
