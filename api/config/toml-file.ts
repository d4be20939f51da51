import { parse, TomlError } from 'smol-toml'
import * as v from 'valibot'
import { ConfigError } from '../errors.ts'
import { readTextFile } from './text-file.ts'

export type Environment = Record<string, string | undefined>

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g

/** Reads and checks a TOML file. Errors name the file and the key, but quote no line: it may hold a password. */
export function readTomlFile<Schema extends v.GenericSchema>(path: string, schema: Schema): v.InferOutput<Schema> {
  const checked = v.safeParse(schema, parseToml(path))
  if (checked.success) return checked.output
  throw new ConfigError(checked.issues.map(issue => `${path}: ${keyOf(issue)} ${issue.message}`).join('\n'))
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
        ({ input }) => `uses ${unset(input).join(', ')}, which is not set`,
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
  try {
    return parse(readTextFile(path))
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    throw new ConfigError(`${path}:${error.line}:${error.column}: ${error.message.split('\n')[0]}`)
  }
}

function keyOf(issue: v.BaseIssue<unknown>): string {
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
  return steps.join('').slice(1)
}
