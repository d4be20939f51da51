import { parse, TomlError } from 'smol-toml'
import * as v from 'valibot'
import { ConfigError } from '../core/errors.ts'
import { readTextFile } from '../core/text-file.ts'

export type Environment = Record<string, string | undefined>

export const NOT_SET = 'which is not set'
const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g
/** What text brings along when it is copied from a web page or a word processor. */
const LOOK_ALIKES: [pattern: RegExp, name: string, fix: string][] = [
  [/[\u00A0\u2007\u202F]/, 'a no-break space', 'type a plain space instead'],
  [/[^\S \t\uFEFF]/, 'a special space', 'type a plain space instead'],
  [/\p{Cf}/u, 'an invisible character', 'type the line again'],
  [/[“”„‘’«»]/, 'a curly quote', 'type a straight " instead'],
]

/** What to do about a failed check, where its own message does not say. */
type Advise = (issue: v.BaseIssue<unknown>) => string | undefined

/** Reads and checks a TOML file. Errors name the file and the key, but quote no line: it may hold a password. */
export function readTomlFile<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
  advise?: Advise,
): v.InferOutput<Schema> {
  return checkTable(path, parseToml(path), schema, advise)
}

/** Errors start with `origin`, and name the key. */
export function checkTable<Schema extends v.GenericSchema>(
  origin: string,
  table: unknown,
  schema: Schema,
  advise?: Advise,
): v.InferOutput<Schema> {
  const checked = v.safeParse(schema, table)
  if (checked.success) return checked.output
  const lines = checked.issues.map(issue => {
    const advice = advise?.(issue)
    return `${origin}: ${keyOf(issue)} ${issue.message}${advice ? `. ${advice}` : ''}`
  })
  throw new ConfigError(lines.join('\n'))
}

/** A non-empty string with each `${VAR}` filled in. */
export function expandedString(env: Environment): v.GenericSchema<string> {
  const unset = (text: string): string[] =>
    [...text.matchAll(VARIABLE)].map(([, name = '']) => name).filter(name => env[name] === undefined)
  return v.config(
    v.pipe(
      v.string('must be a string in quotes'),
      v.check(
        text => unset(text).length === 0,
        ({ input }) => `uses ${unset(input).join(', ')}, ${NOT_SET}`,
      ),
      v.transform(text => text.replace(VARIABLE, (_, name: string) => env[name] ?? '').trim()),
      v.nonEmpty('must not be empty'),
    ),
    { abortPipeEarly: true },
  )
}

/** A TOML table that takes only the given keys. */
export function strictTable<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, issue =>
    issue.expected === 'never'
      ? `is not a known key; expected one of ${Object.keys(entries).join(', ')}`
      : tableMessage(issue),
  )
}

export function tableMessage(issue: v.BaseIssue<unknown>): string {
  return issue.input === undefined ? 'is required' : 'must be a table'
}

function parseToml(path: string): unknown {
  const text = readTextFile(path)
  try {
    return parse(text)
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    const line = text.split('\n')[error.line - 1] ?? ''
    const cause = /^\s*(```|~~~)/.test(line)
      ? '. The line is a Markdown code fence; delete the fences above and below the settings'
      : (lookAlikeIn(line) ?? '')
    throw new ConfigError(`${path}:${error.line}:${error.column}: ${error.message.split('\n')[0]}${cause}`)
  }
}

/** Says so if a line has such a character where TOML's own syntax stands, outside its strings and comments. */
function lookAlikeIn(line: string): string | undefined {
  const syntax = line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|#.*/g, '')
  for (const [pattern, name, fix] of LOOK_ALIKES) {
    const code = pattern.exec(syntax)?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')
    if (code) return `. The line has ${name} (U+${code}); ${fix}`
  }
  return undefined
}

function keyOf(issue: v.BaseIssue<unknown>): string {
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
  return steps.join('').slice(1)
}
