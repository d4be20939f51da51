import { existsSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import envPaths from 'env-paths'
import { ConfigError } from '../core/errors.ts'
import { connectionTo, serverUrl } from './connection.ts'
import { holdsOnlySamples } from './sample-butlers.ts'
import type { SettingsInput } from './settings-input.ts'
import { OBJECT_NAME, readSettings, type Settings } from './settings.ts'
import { isLongEnough, SECRET_EXPECTED } from './token-settings.ts'
import type { Environment } from './toml-file.ts'

export interface ConfigOptions {
  /** The folder of butler folders. Default: `./butler-configs`, unless `config` is given. */
  configDir?: string
  /** The path of a `butler-search.toml`. Default: `./butler-search.toml`, unless `configDir` is given. */
  config?: string
  /** Where `DATABASE_URL`, `POSTGRES_*`, the API key and `${VAR}` are looked up. Default: `process.env`. */
  env?: Environment
}

/** A program may also give the settings themselves. */
export interface ConfigInput extends Omit<ConfigOptions, 'config'> {
  /** A `butler-search.toml`'s path, or what it would hold. Default: `./butler-search.toml`, unless `configDir` is given. */
  config?: string | URL | SettingsInput
}

export interface Config {
  configDir: string | undefined
  /** For messages and relative paths. An object counts as a file called `config` in the working folder. */
  settingsPath: string | undefined
  settings: Settings
  serverUrl: string
  indexDir: string
  apiKey: string | undefined
  tokenSecret: string | undefined
  env: Environment
}

export function loadConfig(options: ConfigInput): Config {
  const env = options.env ?? process.env
  const { configDir, config: given } =
    options.configDir === undefined && options.config === undefined ? defaults(env) : options
  const config = given instanceof URL ? fileURLToPath(given) : given
  if (configDir !== undefined && !statSync(configDir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ConfigError(`${configDir}: no such folder; expected the folder that holds the butlers' folders`)
  }
  if (
    config !== undefined &&
    typeof config !== 'string' &&
    Object.prototype.toString.call(config) !== '[object Object]'
  ) {
    throw new ConfigError('config must be the path of a butler-search.toml, or an object with its settings')
  }
  if (typeof config === 'string' && !statSync(config, { throwIfNoEntry: false })?.isFile()) {
    throw new ConfigError(`${config}: no such file; expected a butler-search.toml`)
  }
  const url = serverUrl(env)
  // A mistake in it would otherwise be reported once for each butler.
  if (configDir !== undefined) connectionTo(url, undefined, env)
  const settings = readSettings(config ?? {}, env)
  const isObject = typeof config === 'object'
  const settingsPath = isObject ? OBJECT_NAME : config
  if (isObject && settings.index_dir && !isAbsolute(settings.index_dir)) {
    throw new ConfigError(`${settingsPath}: index_dir must be an absolute path`)
  }
  const tokenSecret = env.BUTLER_SEARCH_TOKEN_SECRET || undefined
  if (tokenSecret && !isLongEnough(tokenSecret)) throw new ConfigError(`BUTLER_SEARCH_TOKEN_SECRET ${SECRET_EXPECTED}`)
  return {
    configDir: configDir && resolve(configDir),
    settingsPath,
    settings,
    serverUrl: url,
    indexDir: indexDirOf(settings, settingsPath, env),
    apiKey: env.BUTLER_SEARCH_API_KEY || env.DASHBOARD_API_KEY || undefined,
    tokenSecret,
    env,
  }
}

/** It never depends on the working folder, since `index` and the server may be started from different ones. */
function indexDirOf({ index_dir: configured }: Settings, settingsPath: string | undefined, env: Environment): string {
  const fromEnvironment = env.BUTLER_SEARCH_INDEX_DIR
  if (fromEnvironment && !isAbsolute(fromEnvironment))
    throw new ConfigError('BUTLER_SEARCH_INDEX_DIR must be an absolute path')
  if (configured?.startsWith('~')) throw new ConfigError(`${settingsPath}: index_dir does not expand ~; write \${HOME}`)
  if (fromEnvironment) return fromEnvironment
  if (configured && settingsPath) return resolve(dirname(settingsPath), configured)
  return join(envPaths('butler-search', { suffix: '' }).cache, 'indexes')
}

function defaults(env: Environment): ConfigOptions {
  const [configDir, config] = ['butler-configs', 'butler-search.toml'].map(path =>
    existsSync(path) ? path : undefined,
  )
  if (configDir === undefined && config === undefined) {
    throw new ConfigError(
      'Nothing to search: there is no ./butler-configs and no ./butler-search.toml. ' +
        'Pass --config-dir DIR or --config FILE, or run "butler-search init --output butler-search.toml".',
    )
  }
  // In a clone, the demo's butlers lie beside the settings that `init` wrote for a database that has none of them.
  if (configDir !== undefined && config !== undefined && holdsOnlySamples(configDir)) {
    const { sources, butlers } = readSettings(config, env)
    if (sources.length > 0 && Object.keys(butlers).length === 0) return { config }
  }
  return { configDir, config }
}
