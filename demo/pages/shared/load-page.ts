import type { Page } from '../../page.ts'

export const SHORTCUT = /Mac|iPhone|iPad/.test(navigator.platform) ? '⌘ K' : 'Ctrl K'

/** Never rejects: a page that cannot be had is a page that says so. */
export async function loadPage(url: string): Promise<Page> {
  const failed = (eyebrow: string, title: string, text: string): Page => ({
    eyebrow,
    title,
    tabs: [],
    entries: [{ heading: 'Try again', text, url }],
  })
  try {
    const response = await fetch(`/demo/page?${new URLSearchParams({ url })}`)
    if (response.ok) return await response.json()
    if (response.status === 404) return { eyebrow: '404', title: 'There is no such page', tabs: [], entries: [] }
    return failed(String(response.status), 'The page could not be loaded', "The server's log has the cause.")
  } catch {
    return failed('No answer', 'The page could not be loaded', 'The demo has stopped. Start it again with npm start.')
  }
}

export function documentTitle({ title, eyebrow }: Page): string {
  return `${title} · ${eyebrow} · Butlers (sample data)`
}
