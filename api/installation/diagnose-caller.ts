// What `doctor --as` says of one caller.
import { messageOf } from '../core/errors.ts'
import type { Source } from '../core/source.ts'
import { type Granted, identityOf } from '../search/access.ts'
import { whyHidden, hiddenChildren } from '../search/hidden-sources.ts'
import type { Installation } from './installation.ts'

export interface CallerDiagnosis {
  name: string
  gets: string
  hasFailed?: boolean
}

export async function diagnoseCaller(installation: Installation, access: Granted): Promise<CallerDiagnosis[]> {
  const found: CallerDiagnosis[] = []
  for (const source of installation.confirmed().sources) {
    const name = `${source.butler} / ${source.category}`
    const reason = whyHidden(source, access)
    try {
      const children = access === true ? [] : hiddenChildren(source, access)
      found.push({
        name,
        gets: reason
          ? `nothing, since ${reason}`
          : [await rowsOf(installation, source, access), ...children].join('; '),
      })
    } catch (error) {
      found.push({ name, gets: `an error: ${messageOf(error)}`, hasFailed: true })
    }
  }
  return found
}

async function rowsOf({ indexes, config }: Installation, source: Source, access: Granted): Promise<string> {
  const call = { signal: AbortSignal.timeout(config.settings.timeout_ms), identity: identityOf(access) }
  const owners = source.shared && access !== true ? access.butlers : undefined
  const opened = await indexes.open(source, { owners }, call)
  if (opened.some(({ view }) => !view)) return 'rows that cannot be counted without an index'
  return `${opened.reduce((sum, { view }) => sum + (view?.passing().count() ?? 0), 0)} rows`
}
