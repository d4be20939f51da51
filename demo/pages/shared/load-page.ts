import type { Page } from '../../page.ts'

export const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.platform) ? '⌘ K' : 'Ctrl K'

export async function loadPage(url: string): Promise<Page> {
  const response = await fetch(`/demo/page?${new URLSearchParams({ url })}`)
  if (response.ok) return response.json()
  const title = response.status === 404 ? 'There is no such page' : 'The page could not be loaded'
  return { eyebrow: String(response.status), title, tabs: [], entries: [] }
}
