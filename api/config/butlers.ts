import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { ConfigError, messageOf } from '../errors.ts'
import { type Connection, connectionTo } from './connection.ts'
import type { Config } from './load.ts'
import { type Environment, expandedString, readTomlFile, tableMessage } from './toml-file.ts'

export interface Butler {
  name: string
  folder: string
  connection: Connection
  schema: string
}

interface ButlerFile {
  butler: { name: string; db?: { name?: string; schema?: string } }
}

export const SHARED_DATABASE = 'butlers'

/** Every subfolder with a `butler.toml`. A broken file is a problem that costs that butler alone. */
export function findButlers(config: Config): { butlers: Butler[]; problems: string[] } {
  const butlers: Butler[] = []
  const problems: string[] = []
  if (config.configDir === undefined) return { butlers, problems }

  const schema = butlerSchema(config.env)
  for (const entry of readdirSync(config.configDir).sort()) {
    const folder = join(config.configDir, entry)
    const path = join(folder, 'butler.toml')
    if (!existsSync(path)) continue
    try {
      const butler = locate(readTomlFile(path, schema), folder, config)
      const twin = butlers.find(({ name }) => name.toLowerCase() === butler.name.toLowerCase())
      if (twin) throw new ConfigError(`${path}: butler.name "${butler.name}" is taken by ${twin.folder}`)
      butlers.push(butler)
    } catch (error) {
      problems.push(messageOf(error))
    }
  }
  return { butlers, problems }
}

function butlerSchema(env: Environment): v.GenericSchema<unknown, ButlerFile> {
  const text = expandedString(env)
  return v.object(
    {
      butler: v.object(
        { name: text, db: v.optional(v.object({ name: v.optional(text), schema: v.optional(text) }, tableMessage)) },
        tableMessage,
      ),
    },
    tableMessage,
  )
}

function locate({ butler: { name, db } }: ButlerFile, folder: string, config: Config): Butler {
  const database = db?.name ?? SHARED_DATABASE
  const ownUrl = config.settings.butlers[name]?.url
  if (database !== SHARED_DATABASE && db?.schema === undefined) {
    const connection = ownUrl
      ? connectionTo(ownUrl, database, config.env)
      : { ...connectionTo(config.serverUrl, database, config.env), database }
    return { name, folder, connection, schema: 'public' }
  }
  const connection = connectionTo(ownUrl ?? config.serverUrl, config.env.POSTGRES_DB || database, config.env)
  return { name, folder, connection, schema: db?.schema ?? name }
}
