import { expect, test, vi } from 'vitest'
import { yieldIfDue } from './slices.ts'

test('short work is not held to one step for each slice of long work', async () => {
  let now = performance.now() + 1000
  vi.spyOn(performance, 'now').mockImplementation(() => now)
  let slicesOfLongWork = 0
  let isDone = false
  const long = async () => {
    for (await yieldIfDue(); !isDone; await yieldIfDue()) {
      now += 6
      slicesOfLongWork++
    }
  }
  const short = async () => {
    for (let step = 0; step < 100; step++) await yieldIfDue()
    isDone = true
  }
  await Promise.all([long(), short()])
  expect(slicesOfLongWork).toBe(1)
})
