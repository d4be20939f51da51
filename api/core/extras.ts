// What a message has beside its text: attachments, calls of tools, and their results.
import type { Attachment } from '../contract/answers.ts'

/** Calls and results go by their tools' names, which are empty where none is stored. */
export interface Extras {
  attachments: Attachment[]
  calls: string[]
  results: string[]
}

/** JSON arrays, or null for none. An attachment is `[filename, mimeType]`. */
export type StoredExtras = [attachments: string | null, calls: string | null, results: string | null]

/** Undefined if it has none. In a row that is a whole conversation, they are the assistant's. */
export function extrasOf([attachments, calls, results]: StoredExtras): Extras | undefined {
  if (attachments === null && calls === null && results === null) return undefined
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
