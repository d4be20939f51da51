import type { TableName } from '../core/description.ts'
import type { Surveyor } from '../core/survey.ts'
import { choose, findTable } from './choose.ts'
import type { DjangoAdmin } from './django.ts'
import { type Filter, filtersOf } from './filters.ts'
import type { Framework, Link } from './framework.ts'
import { fullName, type Model, modelsOf } from './models.ts'
import { plural, sentenceCase, snakeCase } from './names.ts'
import type { Field } from './parents.ts'
import { recogniseFramework } from './recognise.ts'
import { SAMPLE_ROWS, survey } from './survey.ts'
import { fieldsOfPart, type Texts, textsOf } from './texts.ts'
import { removalOf, timeOf } from './times.ts'

interface ProposedTable {
  table: TableName
  fields: Field[]
  time: string | undefined
  where: string | undefined
  /** Columns that look like credentials. */
  withheld: string[]
}

export interface ProposedChild extends ProposedTable {
  parent: string[]
}

export interface ProposedSource extends ProposedTable, Texts {
  category: string
  /** Only if it is not what the category's name gives. */
  label: string | undefined
  id: string[]
  filters: Filter[]
  link: Link | undefined
  children: ProposedChild[]
}

export interface Proposal extends Pick<Framework, 'origins' | 'advice'> {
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
  const models = modelsOf(tables, table => framework.nameOf?.(table) ?? table.name, SAMPLE_ROWS)
  const named = wanted?.flatMap(table => models[listed.indexOf(table)] ?? [])
  const { categories, parts, leftOut, isOpen } = choose(models, named)

  const common = (model: Model): Omit<ProposedTable, 'fields'> => {
    const removal = removalOf(model)
    const { table, withheld } = model
    return { table, withheld, time: timeOf(model)?.name, where: removal && surveyor.whereUnset(removal) }
  }
  const taken = new Set<string>()
  const sources = categories.map((model): ProposedSource => {
    const { table, key } = model
    const category = freeName([model.name, table.name, `${table.schema}_${table.name}`], taken)
    // Models are named in the singular. Other names may be in any language, and stay as they are.
    const isModelName = framework.nameOf?.(table) !== undefined || /^[A-Z][a-z]/.test(table.name)
    const isByPrimaryKey = table.primaryKey.length === 1 && key[0]?.name === table.primaryKey[0]
    return {
      ...common(model),
      ...textsOf(model, isOpen),
      filters: filtersOf(model, isOpen, framework.choicesOf?.(table)),
      category,
      label: isModelName && plural(category) !== category ? sentenceCase(plural(category)) : undefined,
      id: key.map(({ name }) => name),
      link: isByPrimaryKey ? framework.linkOf?.(table) : undefined,
      children: [...parts]
        .filter(([, { owner }]) => owner.to === model)
        .map(([child, part]) => ({
          ...common(child),
          parent: key.flatMap(({ name }) => part.owner.columns[part.owner.keys.indexOf(name)] ?? []),
          fields: fieldsOfPart(child, part, isOpen),
        })),
    }
  })
  return {
    origins: framework.origins,
    advice: framework.advice,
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
