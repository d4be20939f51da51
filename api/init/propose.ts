import type { TableName } from '../core/description.ts'
import type { Surveyor } from '../core/survey.ts'
import { choose, findTable } from './choose.ts'
import type { Column } from './columns.ts'
import { type Clause, clauseOfMark, clausesOf, sqlOfType } from './conditions.ts'
import type { DjangoAdmin } from './django.ts'
import { type Filter, filtersOf, hasTenant, tenantsOfPart } from './filters.ts'
import type { Framework, Link } from './framework.ts'
import { inactiveOf } from './inactive.ts'
import { numberedStatesOf } from './marks.ts'
import { fullName, type Model, type Reference, toModel } from './models.ts'
import { plural, sentenceCase, snakeCase } from './names.ts'
import type { Field } from './parents.ts'
import { recogniseFramework } from './recognise.ts'
import { connect, referencesOn } from './references.ts'
import { type Restriction, Restrictions } from './restrictions.ts'
import { SAMPLE_ROWS, survey } from './survey.ts'
import { fieldsOfPart, type Texts, textsOf } from './texts.ts'
import { timeOf } from './times.ts'
import { numberOf } from './titles.ts'
import { type Rule, ruleOf } from './visible.ts'

export interface ProposedTable {
  table: TableName
  fields: Field[]
  filters: Filter[]
  time: string | undefined
  where: Clause[]
  /** Why `where` may let hidden rows through. */
  doubts: string[]
  withheld: Column[]
}

export interface ProposedChild extends ProposedTable {
  parent: string[]
  /** SQL for the rows that are this parent's, in a table that serves several. */
  ofParent: string | undefined
}

export interface ProposedSource extends ProposedTable, Texts {
  category: string
  /** Only if it is not what the category's name gives. */
  label: string | undefined
  id: string[]
  number: string | undefined
  inactive: string | undefined
  visible: Rule | undefined
  /** Callers are then likely to be told apart by that, and a rule that names a user would hide the source from them. */
  hasTenant: boolean
  /** What the rows that lend their names must meet. */
  pathWhere: { table: TableName; where: Clause[] }[]
  link: Link | undefined
  children: ProposedChild[]
}

export interface Proposal extends Pick<Framework, 'origins' | 'advice'> {
  /** The guessed ones that a path leads through. */
  references: Reference[]
  sources: ProposedSource[]
  leftOut: { table: string; reason: string }[]
}

export interface Wishes {
  /** Only these, in this order. */
  tables?: string[]
  djangoAdmin?: DjangoAdmin
}

export async function propose(surveyor: Surveyor, wishes: Wishes = {}): Promise<Proposal> {
  const listed = await surveyor.tables()
  const wanted = wishes.tables && [...new Set(wishes.tables.map(name => findTable(name, listed)))]
  const tables = await survey(surveyor, listed, wanted ?? [])
  const framework = recogniseFramework(tables, wishes.djangoAdmin)
  const models = tables.map(table => toModel(table, framework, SAMPLE_ROWS))
  await connect(models, surveyor)
  const named = wanted?.flatMap(table => models[listed.indexOf(table)] ?? [])
  const restrictions = new Restrictions(models, named ?? [])
  const { categories, parts, leftOut, isOpen } = choose(models, named, restrictions)
  const { dialect } = surveyor

  const common = (restriction: Restriction): Omit<ProposedTable, 'fields' | 'filters'> => {
    const { model, doubts } = restriction
    const numbered = numberedStatesOf(model).map(({ name }) => `a number in ${name} may mean deleted or draft`)
    return {
      table: model.table,
      time: timeOf(model)?.name,
      where: clausesOf(restriction, dialect),
      doubts: doubts.length > 0 ? doubts : numbered,
      withheld: model.allColumns.filter(({ isReadable, withheldAs }) => isReadable && withheldAs),
    }
  }
  const followed = new Set<Reference>()
  const follow = (paths: { path: string }[], model: Model): Reference[] => {
    const references = paths.flatMap(({ path }) => referencesOn(path, model))
    for (const reference of references) followed.add(reference)
    return references
  }
  const pathWhereOf = (references: Reference[]): ProposedSource['pathWhere'] =>
    [...new Set(references.map(({ to }) => to))]
      .map(model => ({
        table: model.table,
        where: restrictions.of(model).marks.map(mark => clauseOfMark(mark, dialect)),
      }))
      .filter(({ where }) => where.length > 0)
  const taken = new Set<string>()
  const sources = categories.map((model): ProposedSource => {
    const { table, key } = model
    const category = freeName([model.name, table.name, `${table.schema}_${table.name}`], taken)
    // Models are named in the singular. Other names may be in any language, and stay as they are.
    const isModelName = framework.nameOf?.(table) !== undefined || /^[A-Z][a-z]/.test(table.name)
    const isByPrimaryKey = table.primaryKey.length === 1 && key[0]?.name === table.primaryKey[0]
    const texts = textsOf(model, isOpen)
    const filters = filtersOf(model, isOpen)
    follow(filters, model)
    const lenders = follow([...texts.title, ...texts.fields], model)
    const children = parts
      .filter(({ owner }) => owner.to === model)
      .map((part): ProposedChild => {
        const { owner } = part
        const fields = fieldsOfPart(part, isOpen)
        lenders.push(...follow(fields, part.model))
        return {
          ...common(restrictions.ofChild(part)),
          parent: key.flatMap(({ name }) => owner.columns[owner.keys.indexOf(name)] ?? []),
          ofParent: sqlOfType(part, dialect),
          fields,
          filters: tenantsOfPart(part, isOpen) ?? [],
        }
      })
    const number = numberOf(model)
    return {
      ...common(restrictions.of(model)),
      ...texts,
      filters,
      pathWhere: pathWhereOf(lenders),
      number: number && !(key.length === 1 && key.includes(number)) ? number.name : undefined,
      inactive: inactiveOf(model, dialect),
      visible: ruleOf(model, restrictions, dialect),
      hasTenant: hasTenant(model, isOpen),
      category,
      label: isModelName && plural(category) !== category ? sentenceCase(plural(category)) : undefined,
      id: key.map(({ name }) => name),
      link: isByPrimaryKey ? framework.linkOf?.(table) : undefined,
      children,
    }
  })
  return {
    origins: framework.origins,
    advice: framework.advice,
    references: [...followed].filter(({ basis }) => basis !== 'foreign key'),
    sources,
    leftOut: [...leftOut].map(([{ table }, reason]) => ({ table: fullName(table), reason })),
  }
}

function freeName(candidates: string[], taken: Set<string>): string {
  const names = candidates.map(name => snakeCase(name).replace(/^(?!\p{L})/u, 'table_'))
  const name = names.find(name => !taken.has(name)) ?? `${names.at(-1)}_${taken.size}`
  taken.add(name)
  return name
}
