// A click or a key that opens or closes the palette often comes twice. By then something else is under the pointer or
// has the focus, and the second one is not meant for that.

/** The double-click time of most systems, and the slowest that they can be set to. */
const repeatMilliseconds = 500
const slowestDoubleClick = 1000
/** How far a hand drifts between two clicks or taps. */
const driftPixels = 16

/** The user's last key or click. */
let latest: KeyboardEvent | MouseEvent | undefined
let isKeyDown = false
/** The one whose repeats are ignored. At first that is the click which may have led to this page. */
let guarded: { event?: KeyboardEvent | MouseEvent; since: number } | undefined = { since: 0 }

/** Must come before the palette's other listeners. `isActive` says whether the page has a palette. */
export function listenForRepeats(isActive: () => boolean): void {
  addEventListener('keydown', onKeydown, true)
  addEventListener('keyup', () => (isKeyDown = false), true)
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'] as const) {
    addEventListener(type, event => (guarded?.event || isActive()) && onPointer(event), true)
  }
}

/** Call it when the palette has opened or closed, or has done what cannot be undone. */
export function ignoreRepeats({ hasOpened = false } = {}): void {
  // Closing can wait for an answer, but a key that opens the palette is still down.
  const isCause = !hasOpened || isKeyDown || latest instanceof MouseEvent
  guarded = latest && isCause ? { event: latest, since: performance.now() } : undefined
  latest = undefined
}

function onKeydown(event: KeyboardEvent): void {
  const { event: first, since = 0 } = guarded ?? {}
  const isSameKey = first instanceof KeyboardEvent && first.code === event.code
  const isSecondEnter = event.key === 'Enter' && event.timeStamp - since < repeatMilliseconds
  if (isSameKey && (event.repeat || isSecondEnter)) return swallow(event)
  guarded = undefined
  latest = event
  isKeyDown = true
}

function onPointer(event: MouseEvent): void {
  // Keys and scripts click too.
  if (!event.isTrusted || (event.type === 'click' && !event.detail)) return
  if (isSecondClick(event)) return swallow(event)
  if (event.type === 'mousedown') guarded = undefined
  if (event.type === 'click') latest = event
}

function isSecondClick({ detail, timeStamp, screenX, screenY }: MouseEvent): boolean {
  if (!guarded) return false
  const { event: first, since } = guarded
  if (detail > 1) return timeStamp - since < slowestDoubleClick
  // The browser counts neither pointer events nor, on some phones, taps.
  const isNear =
    first instanceof MouseEvent && Math.hypot(screenX - first.screenX, screenY - first.screenY) < driftPixels
  return isNear && timeStamp - since < repeatMilliseconds
}

export function swallow(event: Event): void {
  event.preventDefault()
  event.stopImmediatePropagation()
}
