// Our own properties that never leave the script, so that the minifier may shorten them. A missing name only costs bytes.
// None may be a name that a library uses, which the package's tests check. Nor may the API, the host page or the browser
// know it: the palette's tests run on the built script to catch that.

export const privateNames = `
  active afterwards answer canRetry cancel chip choose commandText commit completions describe details entry failed
  failure follow forget hasMore hasResults hover isBegun isCutOff isHalf isImpossible isNamed lacksToken load names
  narrowed onClick onClose onMousedown opensTopResult pageScheme pages paging parameter parent parents path pending
  preferred queries rank recents request reveal rows runNow save savedAt selection showMore showRecord showsRecord
  sources stale term terms typed wanted word
`
  .trim()
  .split(/\s+/)
