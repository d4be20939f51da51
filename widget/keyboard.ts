import { fold } from '../api/text/fold.ts'
import { wordsOf } from './commands.ts'
import { isChord, isComposing } from './keys.ts'
import type { Palette } from './palette.ts'
import type { Group, Highlighted } from './view/list.ts'

/** What the keys do in an open palette. */
export function onKeydown(event: KeyboardEvent, palette: Palette, highlighted: Highlighted): void {
  if (isComposing(event)) return
  const root = palette.host.shadowRoot!
  const input = root.querySelector('input')!
  // On a chip or a button, typing and the list's arrows go on as if the input still had the focus.
  const isForInput = /^(\S|Backspace|Arrow(Up|Down))$/u.test(event.key) && !isChord(event)
  const scrolls = root.activeElement?.matches('.preview') && event.key.startsWith('Arrow')
  if (root.activeElement && isForInput && !scrolls) input.focus()

  const focused = root.activeElement
  const action =
    event.key === 'Escape'
      ? () => leave(palette)
      : focused === input
        ? actionFor(event, palette, highlighted)
        : focused?.matches('.chips button') && moveAmongChips(event, focused)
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

/**
 * Finishes an Enter that came before the answer. The user has seen nothing of it, so a listing stays open, and so does
 * an answer that may well lack the record that was meant, unless its top result has just the title that was typed.
 */
export function openTopResult({ host, search, narrowed }: Palette, groups: Group[]): void {
  const top = groups.flatMap(({ options }) => options).find(({ passive }) => !passive)
  if (!top?.result || !narrowed.q) return
  const [typed, title] = [narrowed.q, top.result.title ?? ''].map(text => wordsOf(fold(text)).join(' '))
  const isInDoubt = search.unfinished || search.partial
  if (!isInDoubt || (typed && typed === title)) host.shadowRoot?.getElementById(top.key)?.click()
}

function moveAmongChips({ key }: KeyboardEvent, chip: Element): (() => void) | undefined {
  const chips = [...chip.parentElement!.querySelectorAll('button')].filter(other => other.checkVisibility())
  const at = chips.findIndex(other => other === chip)
  const forward = chip.matches(':dir(rtl)') ? -1 : 1
  const places: Record<string, number> = { ArrowRight: at + forward, ArrowLeft: at - forward, Home: 0, End: -1 }
  const place = places[key]
  return place === undefined ? undefined : () => chips.at(place % chips.length)?.focus()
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
      // The last row of a list that is still growing is not its end.
      const awaitsMore = search.isEndless && search.paging && selection.active === selection.keys.at(-1)
      if (key === 'ArrowUp') selection.move(-1)
      else if (!awaitsMore) selection.move(1)
    }
  }
  if (key === 'Tab') {
    const completion = host.shadowRoot?.getElementById(option?.key.startsWith('filter') ? option.key : 'filter-0')
    return completion ? () => completion.click() : false
  }
  return key === 'Backspace' && !entry.text && (() => entry.set({ path: entry.path.slice(0, -1), chip: undefined }))
}
