import { type ArgsDef, type CommandDef, defineCommand, type ParsedArgs } from 'citty'
import type { ConfigOptions } from '../config/load.ts'
import { ConfigError, messageOf, Refusal, SourceError } from '../core/errors.ts'
import { inertLines } from './terminal.ts'
import { type Granted, checkAccess } from '../search/access.ts'

export const configArgs = {
  'config-dir': { type: 'string', valueHint: 'DIR', description: "The butlers' folders (default: ./butler-configs)" },
  'config': { type: 'string', valueHint: 'FILE', description: 'The settings (default: ./butler-search.toml)' },
} satisfies ArgsDef

export const asArgs = {
  as: { type: 'string', valueHint: 'JSON', description: `A caller's access, such as '{"user": {"id": 7}}'` },
} satisfies ArgsDef

export function accessOf(json = 'true'): Granted {
  try {
    return checkAccess(JSON.parse(json))
  } catch (error) {
    throw new ConfigError(`--as takes a caller's access as JSON, such as '{"user": {"id": 7}}'. ${messageOf(error)}`)
  }
}

export function configOptions(args: { 'config-dir'?: string; 'config'?: string }): ConfigOptions {
  return { configDir: args['config-dir'], config: args.config }
}

/** A command that refuses flags it does not know, and reports its user's mistakes with no stack trace. */
export function command<const Args extends ArgsDef>(
  name: string,
  description: string,
  definitions: Args,
  run: (args: ParsedArgs<Args>) => Promise<void>,
): CommandDef<Args> {
  return defineCommand({
    meta: { name, description },
    args: definitions,
    async run({ args }) {
      try {
        checkArguments(name, definitions, args)
        await run(args)
      } catch (error) {
        if (![ConfigError, Refusal, SourceError].some(kind => error instanceof kind)) throw error
        console.error(inertLines((error as Error).message))
        process.exitCode = 1
      }
    },
  })
}

function checkArguments(name: string, definitions: ArgsDef, args: { _: string[] } & Record<string, unknown>): void {
  const help = `see "butler-search ${name} --help"`
  for (const [key, value] of Object.entries(args)) {
    // citty adds each flag again in camel case.
    const flag = key.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)
    if (key !== '_' && !Object.hasOwn(definitions, flag)) throw new ConfigError(`There is no --${key}; ${help}`)
    if (value === '' && definitions[flag]?.type === 'string') throw new ConfigError(`--${flag} needs a value; ${help}`)
  }
  if (args._.length > 0 && !Object.values(definitions).some(({ type }) => type === 'positional')) {
    throw new ConfigError(`Did not expect "${args._[0]}"; ${help}`)
  }
}
