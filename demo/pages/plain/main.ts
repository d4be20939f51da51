import type { Entry } from '../../page.ts'
import { COMMANDS } from '../shared/commands.ts'
import { loadPage, SHORTCUT } from '../shared/load-page.ts'

function fill(id: string, ...children: (Node | string)[]): void {
  document.getElementById(id)?.replaceChildren(...children)
}

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties)
  node.append(...children)
  return node
}

function entryItem({ heading, text, note = '', url }: Entry): HTMLLIElement {
  return element(
    'li',
    {},
    element('h2', {}, url ? element('a', { href: url }, heading) : heading),
    element('small', {}, note),
    element('p', {}, text),
  )
}

const palette = document.querySelector('butler-search')
if (palette) palette.commands = COMMANDS
fill('shortcut', SHORTCUT)
const page = await loadPage(location.pathname + location.search)
fill('eyebrow', page.eyebrow)
fill('title', page.title)
fill(
  'tabs',
  ...page.tabs.map(tab => element('a', { href: tab.url, ariaCurrent: tab.current ? 'page' : null }, tab.label)),
)
fill('entries', ...page.entries.map(entryItem))
