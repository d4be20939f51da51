// A row as search sees it, and how a store's values become one.
import { JSON_FORMATS, render } from '../text/formats/formats.ts'
import { hideSecrets, hideSecretsInJson } from '../text/hiding/hide.ts'
import * as json from '../text/json.ts'
import { unescape } from '../text/json-tokens.ts'
import type { SecretNames } from '../text/secrets.ts'
import { type Leaf, leavesOf, type TableDescription, type Text } from './description.ts'
import type { Extras } from './extras.ts'
import { type FilterKeys, labelOf } from './filters.ts'
import { withinLimit } from './limits.ts'

/** What is known of a row beside its text. */
export interface Entry {
  id: string
  /** Seconds since 1970, to the microsecond. */
  time: number | null
  /** Whose it is, if its table is shared. */
  owner?: string
  filterKeys?: FilterKeys
  /** For a row of a conversation. A row that is a whole one has no role, and `replied` says whether it has an answer. */
  message?: { session: string; role?: string; ended?: number; replied?: boolean }
}

export interface Content {
  /** Without its secrets, and with JSON's escapes undone. */
  text: string
  /** JSON with its escapes, if it has any; or the stored value, if `text` is its label. */
  printed?: string
  /** The value with its markup, if `text` is what a reader sees of it. */
  stored?: Pick<Content, 'text' | 'printed'>
  /** For reading at length, if that differs. */
  lines?(): string
}

export interface Field extends Content {
  name: string
  role: 'body' | 'meta'
  /** It mostly repeats the title, as front matter does, and so is the last choice to show. */
  isAside?: boolean
  /** The key of the child row that it comes from, if only some callers may see that. */
  child?: string
}

export interface Row extends Entry {
  /** The id by which people know it. */
  knownId?: string
  /** What they know it by in place of that, if its table has numbers. */
  number?: string
  isInactive?: boolean
  title: string
  titleAsStored?: Pick<Content, 'printed' | 'stored'>
  /** What it is called, if that is not its title. */
  name?: string
  /** The body, the tags, and then each child's texts, newest first. */
  fields: Field[]
  /** The columns of its subtitle, if its table has one. */
  subtitle?: { name: string; text: string }[]
  /** One of its values is past the limit, and only its start is here. */
  isCut?: boolean
  /** The columns that its link names. */
  linkValues: Record<string, string | null>
  /** Only if they were asked for. */
  extras?: Extras
  /** JSON that is the record itself, with its secrets. Only if it was asked for. */
  record?: string
  /** A JSON object of the columns that go with it. */
  details?: string
}

/** What a store reads for one leaf of a description. */
export interface StoredValue {
  text: string | null
  /** `list` is a JSON array of items. */
  format: 'text' | 'json' | 'list'
  /** JSON that has PostgreSQL's spacing and escapes already. */
  isAsPrinted?: boolean
  /** The value of the leaf's `secretBy`. */
  name?: string | null
}

/** One row of a child table. It has a `key` if only some callers may see it. */
export interface StoredChild {
  key?: string
  values: StoredValue[]
}

interface Translated extends Content {
  /** The same text in other languages. */
  translations?: string[]
}

/** A row's texts. `valueOf` gives its own values, and `children` has the rows of each child table. */
export function readTexts(
  description: TableDescription,
  valueOf: (leaf: Leaf) => StoredValue,
  children: StoredChild[][],
  secrets: SecretNames,
): Pick<Row, 'title' | 'titleAsStored' | 'name' | 'fields'> {
  const read = (text: Text): Translated => {
    if (!('parts' in text)) return readLeaf(text, valueOf(text), secrets)
    const parts = text.parts.map(read)
    const join = (texts: string[]): string =>
      text.kind === 'joined' ? texts.filter(Boolean).join(' ') : (texts.find(Boolean) ?? '')
    const stored = parts.some(part => part.stored)
      ? { text: join(parts.map(part => (part.stored ?? part).text)) }
      : undefined
    return {
      text: join(parts.map(part => part.text)),
      stored,
      translations: parts.flatMap(part => part.translations ?? []),
    }
  }
  const fieldsOf = (
    name: string,
    role: Field['role'],
    { translations = [], ...content }: Translated,
    child?: string,
  ): Field[] => [
    { name, role, child, ...content },
    ...translations.map(text => ({ name, role, child, text, stored: { text: '' } })),
  ]
  const title = read(description.title)
  const name = description.name && read(description.name).text
  const fields: Field[] = [
    ...description.fields.flatMap(text => fieldsOf(nameOf(text), 'body', read(text))),
    ...(name ? [{ name: 'name', role: 'body', isAside: true, text: name } as const] : []),
    ...(title.translations?.length ? fieldsOf(nameOf(description.title), 'body', title).slice(1) : []),
    ...(description.meta ?? []).flatMap(text => fieldsOf(nameOf(text), 'meta', read(text))),
  ]
  for (const [index, { label, table, fields: leaves }] of (description.children ?? []).entries()) {
    for (const { key, values } of children[index] ?? []) {
      for (const [place, value] of values.entries()) {
        fields.push(...fieldsOf(label ?? table.name, 'body', readLeaf(leaves[place] as Leaf, value, secrets), key))
      }
    }
  }
  const titleAsStored = { printed: title.printed, stored: title.stored }
  return { title: title.text, titleAsStored, name: name || undefined, fields }
}

export function nameOf(text: Text): string {
  return leavesOf(text)
    .map(leaf => (leaf.kind === 'lookup' ? leaf.name : ('path' in leaf && leaf.path?.at(-1)) || leaf.column))
    .join(' ')
}

export function readLeaf(leaf: Leaf, value: StoredValue, secrets: SecretNames): Translated {
  const { text: whole, format, name } = value
  if (whole === null || (name && secrets.has(name))) return { text: '' }
  if (leaf.kind === 'member' && leaf.path.some(step => secrets.has(step))) return { text: '' }

  const label = 'choices' in leaf && labelOf(whole, leaf.choices)
  if (label) return { text: label, printed: whole }
  const markup = 'markup' in leaf ? leaf.markup : undefined
  const isJsonMarkup = markup !== undefined && JSON_FORMATS.includes(markup.format)
  const source = withinLimit(whole, format !== 'text' || isJsonMarkup ? 'json' : 'text')
  const stored = format === 'text' ? { text: hideSecrets(source, secrets) } : readJson(leaf, source, value, secrets)
  if (!markup || stored.text === '') return stored

  // JSON is parsed from the value itself. Anything else takes the text whose secrets are hidden already.
  const rendered = render(isJsonMarkup ? source : stored.text, markup, secrets) ?? [stored.text]
  const [text = '', ...translations] = rendered.map(own => hideSecrets(own, secrets))
  if (text === stored.text) return stored
  // Markup can break up a secret, which then shows only in what a reader sees. The stored text must not be searched then.
  const isStoredSafe = [text, ...translations].every((own, at) => own === (rendered[at] ?? ''))
  return { text, translations, stored: isStoredSafe ? { text: stored.text, printed: stored.printed } : undefined }
}

function readJson(leaf: Leaf, source: string, { format, isAsPrinted }: StoredValue, secrets: SecretNames): Content {
  const hidden = hideSecretsInJson(source, secrets)
  const printed = isAsPrinted && format === 'json' ? hidden : json.printed(hidden)
  if (format === 'list') return { text: json.items(printed) }
  const lines = (): string => json.lines(printed)
  if (leaf.kind === 'values') return { text: json.values(printed), lines }
  const shown = unescape(printed)
  return { text: shown, printed: printed === shown ? undefined : printed, lines }
}
