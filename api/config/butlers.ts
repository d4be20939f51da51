import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { ConfigError, messageOf } from '../core/errors.ts'
import { type Connection, connectionTo } from './connection.ts'
import type { Config } from './load.ts'
import { type Environment, expandedString, readTomlFile, tableMessage } from './toml-file.ts'

export interface Butler {
  name: string
  folder: string
  connection: Connection
  /** For building and checking its indexes, if that is another. */
  indexConnection?: Connection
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

function locate({ butler: { name, db } }: ButlerFile, folder: string, { settings, serverUrl, env }: Config): Butler {
  const database = db?.name ?? SHARED_DATABASE
  const own = settings.butlers[name]
  const hasOwnDatabase = database !== SHARED_DATABASE && db?.schema === undefined
  const connect = (url: string): Connection => {
    if (!hasOwnDatabase) return connectionTo(url, env.POSTGRES_DB || database, env)
    return own ? connectionTo(url, database, env) : { ...connectionTo(url, database, env), database }
  }
  const indexUrl = own ? own.index_url : settings.index_url
  return {
    name,
    folder,
    connection: connect(own?.url ?? serverUrl),
    indexConnection: indexUrl === undefined ? undefined : connect(indexUrl),
    schema: hasOwnDatabase ? 'public' : (db?.schema ?? name),
  }
}
