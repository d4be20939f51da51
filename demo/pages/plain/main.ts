import type { Entry } from '../../page.ts'
import { COMMANDS } from '../shared/commands.ts'
import { documentTitle, loadPage, SHORTCUT } from '../shared/load-page.ts'
import { followTheme } from '../shared/theme.ts'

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

function entryItem({ heading, text, note = '', url, marked }: Entry): HTMLLIElement {
  return element(
    'li',
    { ariaCurrent: marked ? 'true' : null },
    element('h2', {}, url ? element('a', { href: url }, heading) : heading),
    element('small', {}, note),
    element('p', {}, text),
  )
}

/** The browser restores the position before the entries are there, when the page is too short for it. */
function restoreScroll(): void {
  const saved: unknown = history.state
  if (typeof saved === 'number') scrollTo(0, saved)
  else document.querySelector('li[aria-current]')?.scrollIntoView({ block: 'center' })
  addEventListener('scrollend', () => history.replaceState(scrollY, ''))
  addEventListener('beforeunload', () => history.replaceState(scrollY, ''))
}

followTheme()
const palette = document.querySelector('butler-search')
if (palette) palette.commands = COMMANDS
fill('shortcut', SHORTCUT)
const page = await loadPage(location.pathname + location.search)
document.title = documentTitle(page)
fill('eyebrow', page.eyebrow)
fill('title', page.title)
fill(
  'tabs',
  ...page.tabs.map(tab => element('a', { href: tab.url, ariaCurrent: tab.current ? 'page' : null }, tab.label)),
)
fill('entries', ...page.entries.map(entryItem))
restoreScroll()
