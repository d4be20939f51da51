// The JSON of editors. ProseMirror (and so TipTap), Lexical and Slate keep a tree, Draft.js blocks of text,
// Editor.js blocks of HTML, and Quill a list of insertions.
import { htmlText, tidyLines } from './html.ts'

type Node = Record<string, unknown>

/** The members that hold a node's children. */
const CHILDREN = ['root', 'editorState', 'content', 'children', 'ops']
const TOP_MEMBERS = ['type', 'blocks', 'content', 'attrs', 'entityMap', 'time', 'version']
/** Nodes with children that stand within a line. */
const INLINE = new Set(['a', 'link', 'autolink', 'mark', 'hashtag', 'overflow'])
/** Nodes that stand within a line and show a label in place of children. */
const LABELLED = /mention|emoji|status|math|equation/i
/** Where such a node may keep its label, the likeliest first. */
const LABELS = ['label', 'text', 'value', 'name', 'character', 'latex', 'equation', 'id']
/** The members of a block's or an embedded thing's data that are shown, in their order on the page. */
const SHOWN_DATA = 'title text html content items message alt altText caption description'.split(' ')
/** A plug-in may call its members anything. Text with a space or beyond ASCII is taken to be shown, unless it is CSS. */
const PROSE = /\S \S|\P{ASCII}/u
const CSS_MEMBER = /style|class|font|srcset|sizes/i
/** Stands around a label, and becomes a space where the label would run into a word. */
const GAP = '\x1F'
const GAP_IN_WORD = new RegExp(String.raw`${GAP}(?<=[\p{L}\p{N}]${GAP})${GAP}*(?=[\p{L}\p{N}])`, 'gu')

export function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function isRichText(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(item => isNode(item) && 'insert' in item) || isSlate(value)
  if (!isNode(value)) return false
  const hasBlocks = Array.isArray(value.blocks) && value.blocks.every(block => isNode(block) && 'type' in block)
  const hasRoot = isNode(value.root) && Array.isArray(value.root.children)
  return value.type === 'doc' || hasRoot || hasBlocks || Array.isArray(value.ops)
}

/** Many trees have `children`. In Slate's, every branch ends in a text. */
function isSlate(nodes: unknown[]): boolean {
  const endsInText = (node: unknown): boolean =>
    isNode(node) && (Array.isArray(node.children) ? endsInText(node.children[0]) : typeof node.text === 'string')
  return nodes.length > 0 && nodes.every(node => isNode(node) && !('text' in node) && endsInText(node))
}

/** Undefined if the value is no editor's. */
export function richText(value: unknown): string | undefined {
  if (!isRichText(value) && !isCutRichText(value)) return undefined
  return tidyLines(textOf(value).replace(GAP_IN_WORD, ' ').replaceAll(GAP, ''))
}

/** A cut may have taken a `type` that `isRichText` goes by. Then no member may be foreign to an editor. */
function isCutRichText(value: unknown): boolean {
  if (Array.isArray(value)) return isSlate(value.slice(0, 1))
  if (!isNode(value)) return false
  const isExpected = (name: string): boolean => TOP_MEMBERS.includes(name) || value[name] === null
  const nodes = value.blocks ?? value.content
  return Array.isArray(nodes) && isNode(nodes[0]) && Object.keys(value).every(isExpected)
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return joined(value, textOf)
  if (!isNode(value)) return ''
  if (typeof value.text === 'string') return value.text
  if (value.insert !== undefined) return insertionText(value)
  if (Array.isArray(value.blocks)) return joined(value.blocks, blockText) + entitiesText(value.entityMap)

  const type = typeOf(value)
  const inner = joined(CHILDREN, name => textOf(value[name]))
  if (INLINE.has(type)) return inner
  if (LABELLED.test(type)) return GAP + (inner || labelOf(value.attrs) || labelOf(value)) + GAP
  return `\n${dataText(value, CHILDREN)}${inner}\n`
}

/** Quill inserts a string, or an embedded thing under the name of its kind. */
function insertionText({ insert, attributes }: Node): string {
  if (!isNode(insert)) return typeof insert === 'string' ? insert : ' '
  const label = typeof insert.formula === 'string' ? insert.formula : labelOf(insert.mention)
  if (label) return GAP + label + GAP
  return ` ${dataText(attributes)}${dataText(insert)}`
}

/** A block of Draft.js has a text, and one of Editor.js only data. */
function blockText(block: unknown): string {
  if (!isNode(block)) return ''
  return typeof block.text === 'string' ? `${block.text}\n` : dataText(block.data)
}

/** The captions, cells and the like among an object's members, each on its own line. */
function dataText(data: unknown, leftOut: string[] = []): string {
  if (!isNode(data)) return ''
  const names = Object.keys(data).filter(name => !leftOut.includes(name))
  const shown = SHOWN_DATA.filter(name => names.includes(name))
  const others = names.filter(name => !shown.includes(name) && !CSS_MEMBER.test(name))
  return joined([...others, ...shown], name => memberText(name, data[name]))
}

function memberText(name: string, value: unknown): string {
  if (Array.isArray(value)) return joined(value, item => memberText(name, item))
  if (isNode(value)) return isRichText(value) ? textOf(value) : dataText(value)
  if (typeof value !== 'string') return ''
  if (name === 'code') return `\n${value}\n`
  return SHOWN_DATA.includes(name) || PROSE.test(value) ? `\n${htmlText(value)}\n` : ''
}

/** Draft.js keeps its images apart from its blocks. The text of a mention is in its block already. */
function entitiesText(entities: unknown): string {
  const all: unknown[] = Object.values(entities ?? {})
  return joined(all, entity => (isNode(entity) && !LABELLED.test(typeOf(entity)) ? dataText(entity.data) : ''))
}

function typeOf({ type }: Node): string {
  return typeof type === 'string' ? type : ''
}

function labelOf(node: unknown): string {
  if (!isNode(node)) return ''
  return (
    LABELS.map(name => node[name]).find((label): label is string => typeof label === 'string' && label !== '') ?? ''
  )
}

/** Unlike `join`, adding strings does not copy them, which would happen again at every level of a tree. */
function joined<Item>(items: Item[], read: (item: Item) => string): string {
  return items.reduce((text, item) => text + read(item), '')
}
