// Names and values as a person would write them, from JSON, front matter and lines of `name: value`.
import { humanise } from './humanise.ts'
import { withoutJson } from './json-text.ts'
import { fromInlineMarks, type MarkedText, marks, withInlineMarks } from './marks.ts'

export interface Member {
  name?: MarkedText
  value: MarkedText
}

const memberName = new RegExp(String.raw`^(${marks}[a-z](?:[\w-]${marks})*):(?: +|$)`, 'm')

/** For a row: `At: 07:00 · Days: Mon, Tue`. Other text stays as it is. */
export function readableLine(marked: MarkedText): MarkedText {
  const text = withInlineMarks(marked)
  const frontMatter = /^---\s*\n(.*?)(\n---\s*)?$/s.exec(text)?.[1] ?? /^(\.{3}.*)\n---\s*$/s.exec(text)?.[1]
  if (frontMatter === undefined) return fromInlineMarks(withoutJson(text, ' · '))
  const members = membersOf(frontMatter).map(([name, value]) => (name ? `${name}: ${value}` : value))
  return fromInlineMarks(members.join(' · '))
}

/** For the preview: the members of a text that has them, and else the text as one with no name. */
export function readableMembers(marked: MarkedText): Member[] {
  const text = withInlineMarks(marked)
  if (text.search(memberName) !== 0) return [{ value: fromInlineMarks(readableValue(text)) }]
  return membersOf(text).map(([name, value]) => ({ name: fromInlineMarks(name), value: fromInlineMarks(value) }))
}

function membersOf(lines: string): [name: string, value: string][] {
  const [lead = '', ...parts] = lines.split(memberName)
  const members: [string, string][] = lead.trim() ? [['', lead.trim()]] : []
  for (let at = 0; at < parts.length; at += 2) {
    // YAML puts a long value in quotes, or after `>` or `|`.
    const value = parts[at + 1]!.trim().replace(/^[>|]-?\s*\n\s*|^"([^"]*)"$/, '$1')
    members.push([humanise(parts[at]!), readableValue(value)])
  }
  return members
}

/** The API gives an object as lines of `name: value`, and leaves what is nested in it as JSON. */
function readableValue(text: string): string {
  return withoutJson(text, '\n').replace(/(?<=^[^\s"][^":\n]*: )[[{].*/gm, nested => withoutJson(nested, ' · '))
}
