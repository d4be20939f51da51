import type { Highlight } from '../../api/contract/answers.ts'
import type { LooseResult } from '../client.ts'
import type { MarkedText } from './marks.ts'
import { readableLine } from './readable.ts'

/** Characters before the first match that still leave it in view on a phone, and how many a longer lead keeps. */
const maxLead = 40
const keptLead = 30

/** The lines of a row. An excerpt that is one of the subtitle's parts is marked there, and not repeated. */
export function rowText(result: LooseResult): { title: MarkedText; subtitle?: MarkedText; excerpt?: MarkedText } {
  const { title, excerpt } = resultText(result)
  const subtitle = subtitleOf(result)
  if (!subtitle) return { title, excerpt }
  const at = result.excerpt ? ` · ${subtitle} · `.indexOf(` · ${result.excerpt} · `) : -1
  if (at < 0) return { title, subtitle: [subtitle], excerpt }
  return {
    title,
    subtitle: mark(
      subtitle,
      result.highlights?.excerpt.map(([start, end]) => [at + start, at + end]),
    ),
  }
}

/** A source with no subtitle of its own gives `butler / category`, which the badge and the heading already say. */
export function subtitleOf({ subtitle, butler }: LooseResult): string | undefined {
  return subtitle?.startsWith(`${butler} / `) ? undefined : subtitle
}

/** The title and the excerpt. There is no excerpt when it would only repeat the title. */
export function resultText(result: LooseResult): { title: MarkedText; excerpt?: MarkedText } {
  const title = mark(result.title ?? '', result.highlights?.title)
  const excerpt =
    result.excerpt != null && result.highlights
      ? mark(result.excerpt, result.highlights.excerpt)
      : (result.snippet ?? '').split(/\*\*(.+?)\*\*/s)

  if (!plain(excerpt)) return { title }
  if (plain(excerpt) === plain(title)) return { title: title.length > 1 ? title : excerpt }
  // A long message's title is its start, and so is its excerpt when the match is there.
  const cutTitle = /(.+)\.{3}$/s.exec(plain(title))?.[1]
  if (cutTitle && title.length > 1 && plain(excerpt).startsWith(cutTitle)) return { title }
  return { title, excerpt: shortenLead(readableLine(excerpt)) }
}

export function mark(text: string, highlights: Highlight[] = []): MarkedText {
  const parts: MarkedText = []
  let position = 0
  for (const [start, end] of highlights.toSorted((a, b) => a[0] - b[0])) {
    const from = Math.max(start, position)
    const match = text.slice(from, end)
    if (!match) continue
    parts.push(text.slice(position, from), match)
    position = end
  }
  return [...parts, text.slice(position)]
}

/** The API centres the match in 200 characters, of which a row shows only the first. */
function shortenLead([lead = '', ...rest]: MarkedText): MarkedText {
  const characters = [...lead.replace(/\s+/g, ' ')]
  if (!rest.length || characters.length <= maxLead) return [lead, ...rest]
  // Start at a word if one is near, and never at a combining mark.
  const kept = characters
    .slice(-keptLead)
    .join('')
    .replace(/^\S{0,12} |^\p{M}+/u, '')
  return [`...${kept}`, ...rest]
}

function plain(text: MarkedText): string {
  return text.join('').replace(/\s+/g, ' ').trim()
}
