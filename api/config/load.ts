import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { ConfigError } from '../errors.ts'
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
  return {
    configDir: configDir && resolve(configDir),
    settingsPath: config,
    settings: readSettings(config, env),
    serverUrl: url,
    apiKey: env.BUTLER_SEARCH_API_KEY || env.DASHBOARD_API_KEY || undefined,
    env,
  }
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
