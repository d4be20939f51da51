import { vi } from 'vitest'
import { cleanUp } from './clean-up.ts'

/** Sets `Date` ahead until the test ends, so that what is kept for a while runs out with no wait. */
export function moveClock(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true })
  cleanUp(() => vi.useRealTimers())
}
