// Which sources have opted in to search by meaning.
import type { Config } from '../config/load.ts'
import type { PresetSettings, SourceSettings } from '../config/source-settings.ts'
import { ConfigError } from '../core/errors.ts'
import { PostgresTables } from '../stores/postgres/source.ts'
import type { InstalledSource } from './installed-source.ts'

/** SQL whose answer depends on who asks. Supabase's `auth.uid()` reads a setting. */
const ASKS_WHO =
  /\b(current_setting|current_user|current_role|session_user|system_user|user|pg_has_role|has_\w+_privilege|auth\.(uid|jwt|role|email))\b/i

/** `entry` is where it was written, unless it is built in. Its own `semantic` wins over its category's. */
export function withMeaning(
  source: InstalledSource,
  { settings, settingsPath }: Config,
  entry?: SourceSettings | PresetSettings,
): InstalledSource {
  if (!(entry?.semantic ?? settings.categories[source.category]?.semantic)) return source
  const refuse = (why: string): never => {
    throw new ConfigError(
      `${source.origin ?? `${settingsPath}: categories.${source.category}`} has semantic = true, ${why}`,
    )
  }
  const { stored, postgres } = source
  if (!settings.embeddings) refuse('which needs an [embeddings] table with url and model')
  if (!stored) return refuse('but only tables can be searched by meaning')
  const where = entry && 'where' in entry ? entry.where : undefined
  if (postgres && ASKS_WHO.test(where?.replace(/'[^']*'|"[^"]*"/g, '') ?? ''))
    refuse(
      'but its where depends on the caller, so the rows that may be sent are not known; use filters or row-level security',
    )

  const asBuilder =
    postgres && postgres.builder !== postgres.server
      ? new PostgresTables(postgres.builder, postgres.builder, postgres.options)
      : stored
  return { ...source, semantic: { openAsBuilder: call => asBuilder.open(call) } }
}
