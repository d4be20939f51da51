import type { SurveyedTable } from '../core/survey.ts'
import { django, type DjangoAdmin } from './django.ts'
import type { Framework } from './framework.ts'
import { isSupabase } from './left-out.ts'

export function recogniseFramework(tables: SurveyedTable[], admin: DjangoAdmin | undefined): Framework {
  const named = (name: string): SurveyedTable | undefined =>
    tables.find(table => table.name === name && table.schema !== 'auth')
  if (admin || named('django_content_type') || named('django_migrations')) {
    return { origins: localOrigins(8000), ...django(tables, admin) }
  }
  // Other tools have a schema_migrations too, with more columns.
  if (named('ar_internal_metadata') || (named('schema_migrations')?.columns.length === 1 && !isSupabase(tables))) {
    const doubt = named('active_admin_comments') ? undefined : 'if the application has Active Admin or Administrate'
    return {
      origins: localOrigins(3000),
      linkOf: ({ name }) => ({ template: `/admin/${encodeURIComponent(name)}/{id}`, doubt }),
      advice: doubt
        ? undefined
        : 'The links are those of Active Admin. Remove any whose table is not registered there.',
    }
  }
  return {}
}

function localOrigins(port: number): string[] {
  return [`http://localhost:${port}`, `http://127.0.0.1:${port}`]
}
