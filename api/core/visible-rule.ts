// An application's own rule of who sees a row: SQL in which `:name` stands for one of the caller's values.
export type UserValue = string | number | bigint | boolean
export type User = Record<string, UserValue | UserValue[]>

/** Where a rule names a value. In `IN (:teams)` and `NOT IN (:teams)`, the whole of that is replaced. */
export interface Placeholder {
  name: string
  list?: 'in' | 'not in'
}

/** Texts, quoted names and comments, in either dialect. What they hold is no code. */
export const QUOTED = [
  String.raw`\bE'(?:[^'\\]|\\[^]|'')*'`,
  `'[^']*'`,
  '"[^"]*"',
  '`[^`]*`',
  String.raw`\$(?<tag>\w*)\$[^]*?\$\k<tag>\$`,
  String.raw`--.*|/\*[^]*?\*/`,
].join('|')
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`
const IN_LIST = String.raw`\b(?<not>NOT\s+)?IN\s*\(\s*:(?<listed>${NAME})\s*\)`
/** Not the cast `::int`, nor the slice `[1:n]`. */
const SINGLE = String.raw`(?<![:\w]):(?<single>${NAME})`
const TOKEN = new RegExp([QUOTED, IN_LIST, SINGLE].join('|'), 'giu')

export function fillRule(rule: string, sqlFor: (placeholder: Placeholder) => string): string {
  return rule.replace(TOKEN, (token, ...rest) => {
    const { not, listed, single } = rest.at(-1) as Record<string, string | undefined>
    if (listed) return sqlFor({ name: listed, list: not ? 'not in' : 'in' })
    return single ? sqlFor({ name: single }) : token
  })
}

export function namesIn(rule: string): string[] {
  return [...new Set([...rule.matchAll(TOKEN)].flatMap(({ groups }) => groups?.listed ?? groups?.single ?? []))]
}

/** The values that a rule names and the user lacks. With any, it lets nothing through. */
export function lackedBy(user: User, rule: string): string[] {
  return namesIn(rule).filter(name => !Object.hasOwn(user, name))
}
