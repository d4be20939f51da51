// What `doctor` asks a database, and the SQL that it offers to an administrator.
import { SourceError } from '../errors.ts'
import type { Database } from './database.ts'
import type { TableName } from './description.ts'
import { identifier, qualified } from './sql.ts'

/** The database's locale and encoding, if they leave the case of letters beyond ASCII unfolded. */
export async function localeThatCannotFold(database: Database): Promise<string | undefined> {
  try {
    const [row] = await database.read<{ folds: boolean; locale: string }>({
      text: `SELECT lower($1::text) = $2::text AS folds, datctype || ', ' || pg_encoding_to_char(encoding) AS locale
        FROM pg_catalog.pg_database WHERE datname = current_database()`,
      values: ['É', 'é'],
    })
    return row?.folds === false ? row.locale : undefined
  } catch (error) {
    // It is down, which is reported elsewhere, or its encoding has no such letter to ask about.
    if (error instanceof SourceError) return undefined
    throw error
  }
}

export function createRoleStatement(role: string): string {
  return `CREATE ROLE ${identifier(role)} LOGIN;`
}

/** All that a role needs to search these tables, and no more. */
export function grantStatements(database: string, tables: TableName[], role: string): string[] {
  const schemas = [...new Set(tables.map(table => table.schema))]
  const to = `TO ${identifier(role)};`
  return [
    `GRANT CONNECT ON DATABASE ${identifier(database)} ${to}`,
    ...schemas.flatMap(schema => {
      const names = new Set(tables.filter(table => table.schema === schema).map(qualified))
      return [`GRANT USAGE ON SCHEMA ${identifier(schema)} ${to}`, `GRANT SELECT ON ${[...names].join(', ')} ${to}`]
    }),
  ]
}
