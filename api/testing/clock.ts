import { vi } from 'vitest'
import { cleanUp } from './clean-up.ts'

/** Sets `Date` ahead until the test ends, so that what is kept for a while runs out with no wait. */
export function moveClock(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true })
  cleanUp(() => vi.useRealTimers())
}

/** Time runs as usual until the test ends, and what this returns skips it ahead, so that a deadline needs no wait. */
export function skippableTime() {
  const now = performance.now()
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'performance'],
    shouldAdvanceTime: true,
    advanceTimeDelta: 5,
  })
  // It would start at 0, before the times that have been noted already.
  vi.advanceTimersByTime(Math.ceil(now))
  // Node's own goes by a timer that cannot be skipped.
  const timeouts = vi.spyOn(AbortSignal, 'timeout').mockImplementation(ms => {
    const controller = new AbortController()
    setTimeout(() => controller.abort(), ms)
    return controller.signal
  })
  cleanUp(() => {
    timeouts.mockRestore()
    vi.useRealTimers()
  })
  return ms => vi.advanceTimersByTime(ms)
}
