// The values that a CHECK holds a column to, as in `CHECK (status IN ('new', 'paid'))`.
const TEXT = /'(?:[^']|'')*'/g
/** PostgreSQL prints one after each value, and after a column that is no `text`. */
const CAST = /::(?:character varying|[\w."]+)(?:\(\d+\))?(?:\[\])?/g
const LIST = String.raw`(?:\$\d+ ?,? ?)+`

/** `sql` has any number of CHECKs. Undefined unless one of them lists all that the column can have. */
export function checkedValues(sql: string, column: string): string[] | undefined {
  const texts: string[] = []
  const code = sql.replace(TEXT, text => `$${texts.push(text.slice(1, -1).replaceAll("''", "'")) - 1}`)
  // A domain's CHECK calls the column VALUE.
  const own = new Set([column.toLowerCase(), 'value'])
  for (const check of checksIn(code.replace(CAST, ''))) {
    const tests = check
      .toLowerCase()
      .replace(/[()[\]"`\s]+/g, ' ')
      .split(' or ')
      .map(test => new RegExp(`^(.+?) ?(?:is null|(?:in|= any array|=) ?(${LIST}))$`).exec(test.trim()))
    if (!tests.every(test => own.has(test?.[1] ?? ''))) continue
    const numbers = tests.flatMap(test => test?.[2]?.match(/\d+/g) ?? [])
    if (numbers.length > 0) return numbers.map(number => texts[Number(number)] as string)
  }
  return undefined
}

/** What stands in the brackets of each. */
function* checksIn(code: string): Generator<string> {
  for (const { 0: opening, index } of code.matchAll(/\bCHECK\s*\(/gi)) {
    const start = index + opening.length
    let end = start
    for (let depth = 1; depth > 0 && end < code.length; end++)
      depth += Number(code[end] === '(') - Number(code[end] === ')')
    yield code.slice(start, end - 1)
  }
}
