// What a message has beside its text: attachments, calls of tools, and their results.
import type { Attachment, ExtraKind } from '../contract/answers.ts'
import { BETWEEN_FIELDS } from '../text/document.ts'
import { foldCase } from '../text/literal.ts'
import type { Filters } from './query.ts'
import type { Entry } from './row.ts'

/** Calls and results go by their tools' names, which are empty where none is stored. */
export interface Extras {
  attachments: Attachment[]
  calls: string[]
  results: string[]
}

/** In a row that is a whole conversation, they are the assistant's. */
export interface RowExtras {
  entry: Entry
  extras: Extras
}

export interface ExtrasQuery extends Filters {
  /** The rows that have any of these. */
  kinds: ExtraKind[]
  /** A store may leave out the rows that lack this tool. */
  tool?: string
  /** Only these rows, whose ids come from the table itself. */
  ids?: string[]
}

/** JSON arrays, or null for none. An attachment is `[filename, mimeType]`. */
export type StoredExtras = [attachments: string | null, calls: string | null, results: string | null]

export function extrasOf([attachments, calls, results]: StoredExtras): Extras {
  const listOf = <Item>(json: string | null): Item[] => (json === null ? [] : JSON.parse(json))
  const toolsIn = (json: string | null): string[] => listOf(json).map(name => (typeof name === 'string' ? name : ''))
  return {
    attachments: listOf<unknown[]>(attachments).map(([filename, mimeType]) => ({
      ...(typeof filename === 'string' && { filename }),
      ...(typeof mimeType === 'string' && { mimeType }),
    })),
    calls: toolsIn(calls),
    results: toolsIn(results),
  }
}

export function toolsOf({ calls, results }: Extras): string[] {
  return [...new Set([...calls, ...results])].filter(Boolean)
}

/** The names of its files and tools. */
export function namesOf(extras: Extras): string[] {
  return [...extras.attachments.flatMap(({ filename }) => filename ?? []), ...toolsOf(extras)]
}

/** Those names as they are matched: in lower case, and so that no match spans two. */
export function searchedNamesOf(extras: Extras): string {
  return foldCase(namesOf(extras).join(BETWEEN_FIELDS))
}
