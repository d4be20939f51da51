// The kinds of text that a row has. A set of kinds is a number with a bit for each.

export type FieldRole = 'title' | 'body' | 'meta'
/**
 * A value with markup is there twice: as it is `shown` to a reader, and as it is `stored`. Any other is `plain`. JSON
 * with escapes is there once more, `escaped`.
 */
export type FieldForm = 'plain' | 'shown' | 'stored' | 'escaped'

export const ROLES: FieldRole[] = ['title', 'body', 'meta']
const FORMS: FieldForm[] = ['plain', 'shown', 'stored', 'escaped']

/** The names of a message's files and tools, which only `has` and `tool` search. */
export const EXTRAS_KIND = ROLES.length * FORMS.length

/** One text of a row, as the index takes it. */
export interface SearchedField {
  kind: number
  text: string
  /** The key of the child row that it comes from, if only some callers may see that. */
  child?: string
}

export function kindOf(role: FieldRole, form: FieldForm): number {
  return FORMS.indexOf(form) * ROLES.length + ROLES.indexOf(role)
}

/** By default, what a reader sees. */
export function fieldsOf(roles: FieldRole[], forms: FieldForm[] = ['plain', 'shown']): number {
  return roles.flatMap(role => forms.map(form => 1 << kindOf(role, form))).reduce((all, bit) => all | bit, 0)
}

export const FIELDS = {
  title: fieldsOf(['title']),
  shown: fieldsOf(ROLES),
  escaped: fieldsOf(ROLES, ['escaped']),
  anyTitle: fieldsOf(['title'], FORMS),
  anyOther: fieldsOf(['body', 'meta'], FORMS),
  extras: 1 << EXTRAS_KIND,
}

export function hasKind(fields: number, kind: number): boolean {
  return (fields & (1 << kind)) !== 0
}

/** Which of a row's texts are searched: the title, that and the body, or its tags and the like too. */
export type Coverage = 'names' | 'content' | 'full'

export function coveredRoles(coverage: Coverage = 'full'): FieldRole[] {
  return coverage === 'full' ? ROLES : coverage === 'content' ? ['title', 'body'] : ['title']
}
