// The settings as they are written. The types are derived from the checked ones, so a new setting shows up here by itself.
import type { Settings } from './settings.ts'
import type { ChildSettings, PresetSettings, SourceSettings } from './source-settings.ts'

/** A list of columns may be written as one name. */
type Written<Value> = Value extends string[]
  ? string | readonly string[]
  : Value extends ChildSettings[]
    ? readonly (Entry<Omit<ChildSettings, 'filters'>, 'table' | 'parent' | 'fields'> & FiltersInput)[]
    : Value

type Entry<Checked, Needed extends keyof Checked> = { [Key in keyof Checked]?: Written<Checked[Key]> } & {
  [Key in Needed]: Written<Checked[Key]>
}

interface FiltersInput {
  /** Columns, or each filter's column by its name. */
  filters?: string | readonly string[] | Record<string, string>
}

type DescribedInput = Entry<Omit<SourceSettings, 'filters'>, 'category' | 'table' | 'id' | 'title'> & FiltersInput

/** One entry of `sources`. */
export type SourceInput = DescribedInput | Entry<PresetSettings, 'preset'>

/** What a `butler-search.toml` holds, as an object with the same keys. */
export interface SettingsInput extends Partial<Omit<Settings, 'sources'>> {
  sources?: readonly SourceInput[]
}
