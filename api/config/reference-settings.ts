import * as v from 'valibot'

export interface ColumnName {
  schema?: string
  table: string
  column: string
}

/** A foreign key that the database does not declare. */
export interface DeclaredReference {
  from: ColumnName
  to: ColumnName
}

const EXPECTED = 'must have lines such as "issues.project_id" = "projects.id", with or without a schema in front'
const COLUMN_NAME = /^(?:(?<schema>[^.]+)\.)?(?<table>[^.]+)\.(?<column>[^.]+)$/

export const referencesSchema: v.GenericSchema<unknown, DeclaredReference[]> = v.pipe(
  v.custom<object>(isTable, EXPECTED),
  v.transform(table => pairsIn(table)),
  v.check(
    pairs => pairs.flat().every(name => typeof name === 'string' && COLUMN_NAME.test(name)),
    ({ input }) => `${EXPECTED}; see ${input.find(pair => !pair.every(name => COLUMN_NAME.test(String(name))))?.[0]}`,
  ),
  v.transform(pairs => pairs.map(([from, to]) => ({ from: columnNamed(from), to: columnNamed(to as string) }))),
)

/** To TOML, a key that has dots and no quotes is a table within a table. */
function pairsIn(table: object, start = ''): [string, unknown][] {
  return Object.entries(table).flatMap(([key, value]): [string, unknown][] =>
    isTable(value) ? pairsIn(value, `${start}${key}.`) : [[start + key, value]],
  )
}

function isTable(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function columnNamed(name: string): ColumnName {
  const { schema, table = '', column = '' } = COLUMN_NAME.exec(name)?.groups ?? {}
  return { schema, table, column }
}
