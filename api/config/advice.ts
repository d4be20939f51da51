// For the usual slips in a settings file, what to do. A schema's own message can only say what it expected.
import type * as v from 'valibot'
import { LINK_ADVICE } from './link-setting.ts'
import { NOT_SET } from './toml-file.ts'

/** Top-level keys that some tables have too. */
const ALSO_IN_TABLES = ['language', 'index_url']

export function adviceFor(issue: v.BaseIssue<unknown>, topLevelKeys: string[]): string | undefined {
  const path = (issue.path ?? []).map(({ key }) => String(key))
  const key = path.at(-1) ?? ''
  const isUnknown = issue.expected === 'never'
  const text = typeof issue.input === 'string' && !isUnknown ? issue.input : undefined

  // In TOML, a key belongs to the last header above it, whatever its indentation.
  if (path.length > 1 && topLevelKeys.includes(key) && (isUnknown || !ALSO_IN_TABLES.includes(key)))
    return `${key} is a top-level setting: move it to the top, above the first [table]`
  if (isUnknown && path.at(-3) === 'children')
    return "If it is the source's own, move it above the source's first [[sources.children]]"
  if (text !== undefined && (issue.expected === 'number' || issue.expected === 'boolean'))
    return `Write it without quotes${text.includes('${') ? '; ${VAR} works only in settings that are text' : ''}`
  if (key === 'link' && issue.message.endsWith(NOT_SET))
    return `\${NAME} is an environment variable; with no $, ${LINK_ADVICE}`
  return undefined
}
