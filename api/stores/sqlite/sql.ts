export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}

/** For what comes from a description or the settings. Values from a request are bound. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}

export function jsonPath(path: string[]): string {
  return literal(['$', ...path.map(step => JSON.stringify(step))].join('.'))
}

export function allOf(conditions: string[]): string {
  return conditions.length > 0 ? `(${conditions.join(' AND ')})` : '1'
}
