import { existsSync, statSync } from 'node:fs'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import envPaths from 'env-paths'
import { ConfigError } from '../core/errors.ts'
import { connectionTo, serverUrl } from './connection.ts'
import { readSettings, type Settings } from './settings.ts'
import type { Environment } from './toml-file.ts'

export interface ConfigOptions {
  /** The folder of butler folders. Default: `./butler-configs`, unless `config` is given. */
  configDir?: string
  /** The path of a `butler-search.toml`. Default: `./butler-search.toml`, unless `configDir` is given. */
  config?: string
  /** Where `DATABASE_URL`, `POSTGRES_*`, the API key and `${VAR}` are looked up. Default: `process.env`. */
  env?: Environment
}

export interface Config {
  configDir: string | undefined
  settingsPath: string | undefined
  settings: Settings
  serverUrl: string
  indexDir: string
  apiKey: string | undefined
  env: Environment
}

export function loadConfig(options: ConfigOptions): Config {
  const { configDir, config } = options.configDir === undefined && options.config === undefined ? defaults() : options
  const env = options.env ?? process.env
  if (configDir !== undefined && !statSync(configDir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ConfigError(`${configDir}: no such folder; expected the folder that holds the butlers' folders`)
  }
  if (config !== undefined && !statSync(config, { throwIfNoEntry: false })?.isFile()) {
    throw new ConfigError(`${config}: no such file; expected a butler-search.toml`)
  }
  const url = serverUrl(env)
  // A mistake in it would otherwise be reported once for each butler.
  if (configDir !== undefined) connectionTo(url, undefined, env)
  const settings = readSettings(config, env)
  return {
    configDir: configDir && resolve(configDir),
    settingsPath: config,
    settings,
    serverUrl: url,
    indexDir: indexDirOf(settings, config, env),
    apiKey: env.BUTLER_SEARCH_API_KEY || env.DASHBOARD_API_KEY || undefined,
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

function defaults(): ConfigOptions {
  const [configDir, config] = ['butler-configs', 'butler-search.toml'].map(path =>
    existsSync(path) ? path : undefined,
  )
  if (configDir === undefined && config === undefined) {
    throw new ConfigError(
      'Nothing to search: there is no ./butler-configs and no ./butler-search.toml. ' +
        'Pass --config-dir DIR or --config FILE, or run "butler-search init --output butler-search.toml".',
    )
  }
  return { configDir, config }
}
