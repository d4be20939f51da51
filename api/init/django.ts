// Django's models and their pages in its admin. Which models the admin has is in the code, and not in the database.
import type { SurveyedTable } from '../core/survey.ts'
import type { ChoicesByColumn, ContentType, Framework, Link } from './framework.ts'
import { singular, snakeCase } from './names.ts'

/** The columns of Django's own tables that tell of its models. */
export const DJANGO_RECORDS = new Map([
  ['django_content_type', ['id', 'app_label', 'model']],
  ['auth_permission', ['content_type_id', 'codename', 'name']],
  ['django_admin_log', ['content_type_id']],
])

/** What the project itself says of each model. `page` has `{id}` in it, and is null if the admin lacks the model. */
export type DjangoAdmin = { table: string; name: string; page: string | null; choices: ChoicesByColumn }[]

export function django(tables: SurveyedTable[], admin: DjangoAdmin | undefined): Framework {
  const suggested = asTheTablesSuggest(tables)
  return admin ? { ...asTheProjectSays(admin), contentTypeOf: suggested.contentTypeOf } : suggested
}

function asTheProjectSays(admin: DjangoAdmin): Framework {
  const modelsOf = ({ schema, name }: SurveyedTable): DjangoAdmin =>
    admin.filter(({ table }) => [name, `${schema}.${name}`].includes(table.replaceAll('"', '')))
  return {
    nameOf: table => modelsOf(table)[0]?.name,
    choicesOf: table => modelsOf(table)[0]?.choices,
    linkOf(table) {
      // A proxy may be registered in place of its model.
      const page = modelsOf(table).find(({ page }) => page)?.page
      return page ? { template: page.replace('{id}', placeholderFor(table)) } : undefined
    },
  }
}

function asTheTablesSuggest(tables: SurveyedTable[]): Framework {
  const types = rowsOf(tables, 'django_content_type').map(([id = '', app = '', model = '']) => ({ id, app, model }))
  const permissions = rowsOf(tables, 'auth_permission')
  const edited = new Set(rowsOf(tables, 'django_admin_log').flat())
  const hasAdmin = tables.some(({ name }) => name === 'django_admin_log')
  const typeOf = new Map(tables.map(table => [table, contentTypeOf(table, types, tables)]))

  const linkOf = (table: SurveyedTable): Link | undefined => {
    const type = typeOf.get(table)
    if (!hasAdmin) return undefined
    if (!type)
      return {
        template: `/admin/APP/MODEL/${placeholderFor(table)}/change/`,
        doubt: 'its model could not be told from its name',
      }
    const isRegistered = edited.has(type.id) || type.app === 'auth'
    return {
      template: `/admin/${type.app}/${type.model}/${placeholderFor(table)}/change/`,
      doubt: isRegistered ? undefined : 'if the admin has this model; its log does not show that',
    }
  }
  return {
    linkOf,
    contentTypeOf: table => typeOf.get(table),
    nameOf(table) {
      const type = typeOf.get(table)
      // "Can add order line" has the spaces that `orderline` has lost.
      const [, , permission] = permissions.find(([id, code]) => id === type?.id && code === `add_${type?.model}`) ?? []
      return /^Can add (.+)/.exec(permission ?? '')?.[1] ?? type?.model
    },
    advice: hasAdmin
      ? 'The database does not say which models the admin has, or that it is at /admin/. To ask the project, add --django "python manage.py".'
      : 'This Django project has no admin to link to.',
  }
}

function contentTypeOf(table: SurveyedTable, types: ContentType[], tables: SurveyedTable[]): ContentType | undefined {
  if (types.length === 0) {
    // An app's label may hold underscores, and a model's name hardly ever does.
    const [, app, model] = /^(\w+)_([a-z\d]+)$/.exec(table.name) ?? []
    return app && model ? { id: '', app, model } : undefined
  }
  const usualName = ({ app, model }: ContentType): string => `${app}_${model}`
  const usual = types.find(type => usualName(type) === table.name)
  if (usual) return usual

  // With db_table, a model that lacks its usual table is matched to the one table that is named like it.
  const endsIn = ({ name }: SurveyedTable, { model }: ContentType): boolean => {
    const words = singular(snakeCase(name)).split('_')
    return words.some((_, start) => words.slice(start).join('') === model)
  }
  const isFree = (other: SurveyedTable): boolean =>
    !other.isView && !types.some(type => other.name === usualName(type) || other.name.startsWith(`${usualName(type)}_`))
  const fitting = types.filter(type => endsIn(table, type) && !tables.some(({ name }) => name === usualName(type)))
  const [type] = fitting
  if (!type || fitting.length > 1 || !isFree(table)) return undefined
  return tables.some(other => other !== table && endsIn(other, type) && isFree(other)) ? undefined : type
}

/** The admin has its own way to quote a key, which changes no integer or UUID. */
function placeholderFor({ columns, primaryKey }: SurveyedTable): string {
  const kind = columns.find(({ name }) => name === primaryKey[0])?.kind
  return kind === 'integer' || kind === 'uuid' ? '{id}' : '{id|django}'
}

function rowsOf(tables: SurveyedTable[], name: string): string[][] {
  const sample = tables.find(table => table.name === name)?.sample
  const columns = (DJANGO_RECORDS.get(name) ?? []).map(column => sample?.get(column) ?? [])
  return (columns[0] ?? []).map((_, row) => columns.map(values => values[row] ?? '?'))
}
