import { defineConfig } from 'vitest/config'

/** These need no database, browser or build, and are quick. */
const UNIT = ['api/text/**/!(long-input).test.ts', 'api/**/*.unit.test.ts']

export default defineConfig({
  test: {
    // The default leaves a core idle, which on two is half of them.
    maxWorkers: '100%',
    // Loading and warming up the engine anew for each file would take longer than most files' tests.
    isolate: false,
    restoreMocks: true,
    setupFiles: ['api/testing/setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 15_000 } },
    projects: [
      { extends: true, test: { name: 'unit', include: UNIT } },
      {
        extends: true,
        test: {
          name: 'database',
          include: ['api/**/*.test.ts', 'demo/**/*.test.ts'],
          exclude: UNIT,
          globalSetup: ['api/testing/global-setup.ts'],
        },
      },
    ],
  },
})
