import { SearchedText } from './words.ts'

/** A row's searched text, in lower case and without its secrets. */
export interface Document {
  title: string
  body: string
  /** Tags and the like. */
  meta: string
  /** JSON with its escapes, where it has any. Only a literal match looks here. */
  printed: string
  /** For a row with markup, its title and all the rest as they are stored. The zones above have what a reader sees. */
  storedTitle: string
  storedRest: string
  /** Its letters and digits, if the row is found by it. */
  id: string
}

export type Zone = Exclude<keyof Document, 'id'>
export const ZONES: Zone[] = ['title', 'body', 'meta', 'printed', 'storedTitle', 'storedRest']
/** What a reader sees. */
export const SHOWN_ZONES = ['title', 'body', 'meta'] satisfies Zone[]
export type ShownZone = (typeof SHOWN_ZONES)[number]

export const EMPTY_DOCUMENT: Document = {
  title: '',
  body: '',
  meta: '',
  printed: '',
  storedTitle: '',
  storedRest: '',
  id: '',
}

/** Stands between the fields of a zone. No query holds it, so no match runs from one field into the next. */
export const BETWEEN_FIELDS = '\0'

/** Which of a row's texts are searched: the title, that and the body, or its tags and the like too. */
export type Coverage = 'names' | 'content' | 'full'

export function coveredZones(coverage: Coverage = 'full'): ShownZone[] {
  return coverage === 'full' ? SHOWN_ZONES : coverage === 'content' ? ['title', 'body'] : ['title']
}

/** The document that `literal` searches. */
export function asStored(document: Document): Document {
  const { storedTitle: title, storedRest: body } = document
  return title || body ? { ...EMPTY_DOCUMENT, title, body } : document
}

export type ZoneTexts = (zone: Zone) => SearchedText

/** A document's zones, each of which is folded once at most. */
export function zoneTextsOf(document: Document): ZoneTexts {
  const texts: Partial<Record<Zone, SearchedText>> = {}
  return zone => (texts[zone] ??= new SearchedText(document[zone]))
}
