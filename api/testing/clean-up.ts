import { afterAll, afterEach, beforeEach } from 'vitest'

const forFile = []
let forTest

/** Runs `task` after the current test, or after the file when called outside one. Last in, first out. */
export function cleanUp(task) {
  (forTest ?? forFile).push(task)
}

async function run(tasks) {
  while (tasks.length > 0) await tasks.pop()()
}

beforeEach(() => {
  forTest = []
})
afterEach(async () => {
  const tasks = forTest
  forTest = undefined
  await run(tasks)
})
afterAll(() => run(forFile))
