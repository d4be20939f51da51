// Results, cut down for a model's context.
import * as v from 'valibot'
import { type MessageResult, searchResult, type SearchResult } from '../contract/answers.ts'
import { readableMessage } from '../text/chat-message.ts'
import { cutTitle } from '../text/excerpt.ts'

/** About 4,000 tokens. */
const MOST_CHARACTERS = 16_000
const CONTENT_LENGTH = 400

export const briefResult = v.object({
  ...v.omit(searchResult, ['snippet', 'highlights']).entries,
  subtitle: v.optional(v.string()),
})

/** A subtitle that only repeats the butler and the category is left out. */
export function briefRecord({ subtitle, ...result }: SearchResult): v.InferOutput<typeof briefResult> {
  const saysMore = subtitle !== '' && subtitle !== `${result.butler} / ${result.category}`
  return v.parse(briefResult, { ...result, ...(saysMore && { subtitle }) })
}

/** The start of the message stands for all of it, since `context` has the match. */
export function briefMessage({ message, ...result }: MessageResult): MessageResult {
  const content = cutTitle(readableMessage(message), [], CONTENT_LENGTH).text
  return { ...result, truncated: undefined, message: { role: String(message.role), content } }
}

/** Takes results off the longest list until all fit, and returns the lists that lost some. */
export function shorten(lists: unknown[][]): Set<unknown[]> {
  const cut = new Set<unknown[]>()
  for (let size = JSON.stringify(lists).length; size > MOST_CHARACTERS;) {
    const longest = lists.reduce((a, b) => (b.length > a.length ? b : a))
    if (longest.length === 0) break
    size -= JSON.stringify(longest.pop()).length
    cut.add(longest)
  }
  return cut
}
