// Properties that never leave the script, so that the minifier may shorten them. None may be a name that the API, the
// host page or the browser knows: the palette's tests run on the built script to catch one. A missing name only costs bytes.

const own = `
  active afterwards answer canRetry cancel chip choose command commandText commit completions describe details
  entry failed failure follow forget hasMore hasResults hover isBegun isCutOff isNamed isHalf isImpossible term host lacksToken load names narrowed
  onClick onClose onMousedown opensTopResult option options pageScheme pages paging parameter parent parents path
  pending preferred queries rank recents request reveal rows runNow save savedAt selection showMore showRecord
  showsRecord sources stale terms typed wanted word
`

/** The script's Lit is its own, and shares no templates, controllers or subclasses. What a page may ask of the element, such as `updateComplete`, stays. */
const lit = String.raw`
  _\$.* addController addInitializer converter createProperty createRenderRoot creationScope ctor elementStyles
  enableUpdating endNode finalize finalizeStyles firstUpdated fromAttribute getPropertyDescriptor getPropertyOptions
  getUpdateComplete hasChanged hostConnected hostDisconnected hostUpdate hostUpdated isUpdatePending litNonce
  .*PolyfillSupport .*HydrateSupport .*Versions LitElement ReactiveElement ShadyCSS nativeShadow noAccessor parts performUpdate
  reflect removeController render renderBefore renderOptions scheduleUpdate setConnected shadowRootOptions shouldUpdate
  startNode strings toAttribute updated useDefault willUpdate wrapped attribute update state styles
`

/** So is its hotkeys-js. */
const hotkeys = `
  deleteScope getAllKeyCodes getPressedKeyCodes getPressedKeyString getScope isPressed keyMap keydownListener
  keyupListenr modifier modifierMap mods noConflict setScope shortcut splitKey trigger unbind single fullscreen listener method scope
`

export const privateNames = new RegExp(`^(${(own + lit + hotkeys).trim().split(/\s+/).join('|')})$`)
