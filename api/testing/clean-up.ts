import { afterAll, afterEach, beforeEach } from 'vitest'

const forFile = []
let forTest

/** Runs `task` after the current test, or after the file when called outside one. Last in, first out. */
export function cleanUp(task) {
  ;(forTest ?? forFile).push(task)
}

/** For `beforeAll`: what `setUp` makes is cleaned up after its group of tests. */
export const forGroup = setUp => async () => {
  const start = forFile.length
  await setUp()
  const tasks = forFile.splice(start)
  return () => run(tasks)
}

async function run(tasks) {
  while (tasks.length > 0) await tasks.pop()()
}

/** Called before each file, since the files of one worker share this module. */
export function addCleanUpHooks() {
  beforeEach(() => {
    forTest = []
  })
  afterEach(async () => {
    const tasks = forTest
    forTest = undefined
    await run(tasks)
  })
  afterAll(() => run(forFile))
}
