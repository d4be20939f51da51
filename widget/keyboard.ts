import { isChord, isComposing } from './keys.ts'
import type { Palette } from './palette.ts'
import type { Highlighted } from './view/list.ts'

/** What the keys do in an open palette. */
export function onKeydown(event: KeyboardEvent, palette: Palette, highlighted: Highlighted): void {
  if (isComposing(event)) return
  const root = palette.host.shadowRoot!
  const input = root.querySelector('input')!
  // On a chip or a button, typing and the list's arrows go on as if the input still had the focus.
  const isForInput = /^(\S|Backspace|Arrow(Up|Down))$/u.test(event.key) && !isChord(event)
  const scrolls = root.activeElement?.matches('.preview') && event.key.startsWith('Arrow')
  if (root.activeElement && isForInput && !scrolls) input.focus()

  const action =
    event.key === 'Escape'
      ? () => leave(palette)
      : root.activeElement === input && actionFor(event, palette, highlighted)
  if (!action) return
  event.preventDefault()
  // Held down, Enter would run a recent search and then open its first result, and Delete would empty the list.
  if (!event.repeat || event.key.startsWith('Arrow')) action()
}

/** From a record back to the list, and from the list to the page. */
export function leave({ host, selection }: Palette): void {
  if (!selection.showsRecord) return host.hide()
  selection.reveal()
  host.renderRoot.querySelector('input')?.focus()
}

function actionFor(
  event: KeyboardEvent,
  { host, entry, recents, search, selection }: Palette,
  { option, group }: Highlighted,
): (() => unknown) | false | undefined {
  const { key, shiftKey } = event
  const plain = !isChord(event) && !shiftKey
  const choose = (): void => {
    if (option) return selection.activeElement?.click()
    entry.opensTopResult = true
    search.runNow()
  }

  if (key === 'Enter') {
    if (plain) return choose
    if (!isChord(event)) return group?.showMore
    return () => {
      if (option?.result) recents.commit()
      if (option?.href) open(option.href, '_blank', 'noopener')
    }
  }
  if (!entry.text && (key === 'Delete' || (key === 'Backspace' && event.metaKey))) return option?.remove
  if (!plain) return false
  if (key === 'ArrowDown' || key === 'ArrowUp') {
    return () => {
      entry.opensTopResult = false
      selection.move(key === 'ArrowUp' ? -1 : 1)
    }
  }
  if (key === 'Tab') {
    const completion = host.shadowRoot?.getElementById(option?.key.startsWith('filter') ? option.key : 'filter-0')
    return completion ? () => completion.click() : false
  }
  return key === 'Backspace' && !entry.text && (() => entry.set({ path: entry.path.slice(0, -1), chip: undefined }))
}
