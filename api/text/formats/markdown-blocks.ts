// The first step in reading Markdown: each paragraph, heading, item and cell gets one line, without its marks.
import { TextBuilder } from './text-builder.ts'

/** The marks of the quotes and list items that a line starts with, and a task's box. */
const CONTAINERS = /^(?:[ \t]*(?:>|(?:[-+*]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?)){0,50}/
/** Only the number 1 can start a list within a paragraph. Any other ends a sentence from the line before. */
const WRAPPED_NUMBER = /^(?!1\D)\d/
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/
const HEADING = /^#{1,6}(?:[ \t]|$)/
/** A rule, a heading's underline, or the line below a table's head. */
const DRAWN_LINE = /^(?:[-|: \t]+|=+|\*[* \t]*|_[_ \t]*)$/
const STARTS_UNSEEN = /^<(?:!--|script|style)/i
const LINK_DEFINITION = /^\[([^^[\]][^[\]]*)\]:\s*\S+(?:\s+["'(].*["')])?$/
/** A line is code if it starts this much further in than the text of its list item, or than the margin. */
const CODE_INDENT = 4
/** Most lines start with a letter, and so can only be text. */
const MAY_START_BLOCK = /^[\s\d>*+\-`~#|:=_[<]/

export interface Blocks {
  text: string
  /** The labels that links may refer to, in lower case. */
  labels: Set<string>
}

/** `setAside` is given each block of code, and answers with what stands in its place. */
export function readBlocks(markdown: string, setAside: (code: string) => string): Blocks {
  const lines = markdown.split(/\r\n?|\n/)
  const text = new TextBuilder()
  const labels = new Set<string>()
  let open: 'paragraph' | 'table' | undefined
  // Where the text of the latest list item starts, or 0 outside a list.
  let itemIndent = 0

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? ''
    const containers = MAY_START_BLOCK.test(line) ? (CONTAINERS.exec(line)?.[0] ?? '') : ''
    const marks: string = open && itemIndent === 0 && WRAPPED_NUMBER.test(containers) ? '' : containers
    const content = line.slice(marks.length).trim()
    if (content === '') {
      open = undefined
      continue
    }
    if (!open && indentOf(line) >= itemIndent + CODE_INDENT) {
      text.add(`\n${setAside(line)}`)
      continue
    }
    const startsItem = /[^\s>]/.test(marks)
    if (startsItem) itemIndent = widthOf(marks)
    else if (!open && indentOf(line) === 0) itemIndent = 0

    const fence = FENCE.exec(content)?.[0]
    const label = open ? undefined : LINK_DEFINITION.exec(content)?.[1]
    if (fence) {
      const code = fencedLines(lines, at + 1, fence, marks.includes('>'))
      text.add(`\n${setAside(code.join('\n'))}`)
      at += code.length + 1
      open = undefined
    } else if (label) {
      labels.add(label.toLowerCase())
    } else if (DRAWN_LINE.test(content)) {
      if (open !== 'table') open = undefined
    } else if (HEADING.test(content)) {
      text.add(`\n${content.replace(/^#+|[ \t]#+$/g, '')}`)
      open = undefined
    } else if (open === 'table' || (content.includes('|') && isBelowHead(lines[at + 1] ?? ''))) {
      text.add(`\n${cellsOf(content)}`)
      open = 'table'
    } else {
      const continues = open && !startsItem && !STARTS_UNSEEN.test(content)
      const endsWithBreak = line.endsWith('  ') || content.endsWith('\\')
      text.add(continues ? ' ' : '\n')
      text.add(endsWithBreak ? `${content.replace(/\\$/, '')}<br>` : content)
      open = !continues && content.endsWith('-->') ? undefined : 'paragraph'
    }
  }
  return { text: text.toString(), labels }
}

/** The lines from `start` to the closing fence, or to the end if there is none. */
function fencedLines(lines: string[], start: number, fence: string, isQuoted: boolean): string[] {
  const code: string[] = []
  for (let at = start; at < lines.length; at++) {
    const stored = lines[at] ?? ''
    const line = (isQuoted ? stored.replace(/^[\s>]+/, '') : stored).trim()
    if (line.startsWith(fence) && /^[`~]+$/.test(line)) break
    code.push(line)
  }
  return code
}

function isBelowHead(line: string): boolean {
  return /^[-|:>\s]+$/.test(line) && line.includes('|') && line.includes('-')
}

function indentOf(line: string): number {
  return widthOf(line.slice(0, line.search(/[^ \t]|$/)))
}

function widthOf(marks: string): number {
  return marks.replaceAll('\t', '    ').length
}

function cellsOf(row: string): string {
  return row.replace(/(?<!\\)\|/g, '\n').replaceAll('\\|', '|')
}
