/** `url` if it is relative, http or https; null for `javascript:` and every other scheme. */
export function followable(url: string | null | undefined): string | null {
  try {
    // The browser's own parser, since it sees through tabs, spaces and letter case in a scheme.
    return url && /^https?:$/.test(new URL(url, 'http://relative').protocol) ? url : null
  } catch {
    return null
  }
}

/** Puts `base` before a relative `url`, with one slash between them. */
export function withBase(url: string, base: string | undefined): string {
  if (!base || /^(https?:|\/\/)/i.test(url)) return url
  return `${base.replace(/\/+$/, '')}/${url.replace(/^\//, '')}`
}

/** Whether the browser would open the clicked link somewhere other than in this tab. */
export function opensElsewhere(click: MouseEvent): boolean {
  return click.ctrlKey || click.metaKey || click.shiftKey || click.altKey
}
