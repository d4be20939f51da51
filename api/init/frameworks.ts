import type { Database } from '../stores/postgres/database.ts'
import { readDjangoModels, type SurveyedTable } from '../stores/postgres/survey.ts'

/** What can be told about an application from its tables. */
export interface Framework {
  /** Where its development server usually is. */
  origins: string[]
  /** A table's page in the admin, and the name of what its rows are. */
  admin(table: string): { link: string; model: string } | undefined
}

export async function recogniseFramework(database: Database, tables: SurveyedTable[]): Promise<Framework | undefined> {
  const named = (name: string): SurveyedTable | undefined => tables.find(table => table.name === name)
  const contentTypes = named('django_content_type')

  if (contentTypes || named('django_migrations')) {
    const models = contentTypes?.readable ? await readDjangoModels(database, contentTypes) : []
    return {
      origins: localOrigins(8000),
      admin(table) {
        // An app's label may hold underscores, and a model's name hardly ever does.
        const { app, model } =
          models.find(({ app, model }) => `${app}_${model}` === table) ??
          (models.length === 0 ? /^(?<app>\w+)_(?<model>[a-z\d]+)$/.exec(table)?.groups : undefined) ??
          {}
        return app && model ? { link: `/admin/${app}/${model}/{id}/change/`, model } : undefined
      },
    }
  }
  // Other tools have a schema_migrations too, with more columns.
  if (named('ar_internal_metadata') || named('schema_migrations')?.columns.length === 1) {
    return {
      origins: localOrigins(3000),
      // The routes of Active Admin and of Administrate.
      admin: table => ({ link: `/admin/${encodeURIComponent(table)}/{id}`, model: table }),
    }
  }
  return undefined
}

function localOrigins(port: number): string[] {
  return [`http://localhost:${port}`, `http://127.0.0.1:${port}`]
}
