// The SQL that `doctor` offers to an administrator.
import type { TableName } from '../../core/description.ts'
import { identifier, qualified } from './sql.ts'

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
