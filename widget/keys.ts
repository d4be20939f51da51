const textlessInputs = ['checkbox', 'radio', 'range', 'button', 'file', 'reset', 'submit', 'color', 'image']

/** Whether the key belongs to an input method. Safari ends the composition first, and only says keyCode 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229
}

/** Whether a modifier makes the key a command rather than a character. */
export function isChord(event: KeyboardEvent): boolean {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph')
}

export function isApple(): boolean {
  return /Mac|iP/.test(navigator.platform)
}

/** Whether the key press is one of `hotkeys`, a list such as `mod+k,/`. */
export function matchesHotkey(event: KeyboardEvent, hotkeys: string): boolean {
  const mod = isApple() ? 'meta' : 'ctrl'
  const chord = isChord(event)
  const pressed = pressedKey(event)

  return hotkeys
    .toLowerCase()
    .replace(/\s/g, '')
    .replaceAll('mod+', `${mod}+`)
    .split(',')
    .some(hotkey => {
      const modifiers = hotkey.split('+')
      // Which symbols take Shift depends on the layout: a German slash is Shift+7.
      const shift = modifiers.includes('shift') || (/^[^a-z]$/.test(pressed) && event.shiftKey)
      return (
        modifiers.pop() === pressed &&
        shift === event.shiftKey &&
        modifiers.includes('ctrl') === (chord && event.ctrlKey) &&
        modifiers.includes('meta') === (chord && event.metaKey) &&
        modifiers.includes('alt') === (chord && event.altKey)
      )
    })
}

/** Whether the key goes to something that takes text, in whichever shadow root. */
export function isTyping(event: KeyboardEvent): boolean {
  const target = event.composedPath()[0]
  if (!(target instanceof HTMLElement)) return false
  if (target instanceof HTMLInputElement) return !textlessInputs.includes(target.type)
  // A custom element that has the focus but cannot take it is hiding a field in a closed shadow root.
  const hidesField = target.localName.includes('-') && !target.shadowRoot && !target.hasAttribute('tabindex')
  return hidesField || target.isContentEditable || target.matches('textarea,select,[role=textbox]')
}

/** The character that the layout gives; for letters of other scripts, the Latin letter on the same key. */
function pressedKey({ key, code }: KeyboardEvent): string {
  const name = key === ' ' ? 'space' : /^[^ -~]/.test(key) && code.startsWith('Key') ? code.slice(3) : key
  return name.toLowerCase() || 'unidentified'
}
