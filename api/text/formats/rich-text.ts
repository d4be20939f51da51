// The JSON of editors: ProseMirror and Lexical keep a tree, Editor.js blocks of HTML, and Quill a list of insertions.
import { htmlText, tidyLines } from './html.ts'

type Node = Record<string, unknown>

/** Nodes with children that stand within a line. */
const INLINE = new Set(['link', 'autolink', 'mark', 'hashtag', 'overflow'])
/** The members of an Editor.js block's data that are shown. */
const SHOWN_DATA = ['title', 'text', 'content', 'items', 'message', 'caption']

export function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function isRichText(value: unknown): boolean {
  if (!isNode(value)) return Array.isArray(value) && value.some(item => isNode(item) && 'insert' in item)
  const hasBlocks = Array.isArray(value.blocks) && value.blocks.every(block => isNode(block) && 'type' in block)
  const hasRoot = isNode(value.root) && Array.isArray(value.root.children)
  return value.type === 'doc' || hasRoot || hasBlocks || Array.isArray(value.ops)
}

export function richText(value: unknown): string {
  return tidyLines(textOf(value))
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join('')
  if (!isNode(value)) return ''
  const { type, text, insert, data, attrs } = value
  if (typeof text === 'string') return text
  if (insert !== undefined) return typeof insert === 'string' ? insert : ' '
  if (isNode(data)) return `${blockText(data)}\n`
  if (type === 'mention' && isNode(attrs) && typeof attrs.label === 'string') return attrs.label
  const inner = textOf(value.root ?? value.content ?? value.children ?? value.blocks ?? value.ops)
  return typeof type === 'string' && INLINE.has(type) ? inner : `\n${inner}\n`
}

function blockText(value: unknown): string {
  if (typeof value === 'string') return htmlText(value)
  if (Array.isArray(value)) return value.map(blockText).join('\n')
  if (!isNode(value)) return ''
  return typeof value.code === 'string' ? value.code : blockText(SHOWN_DATA.map(name => value[name]))
}
