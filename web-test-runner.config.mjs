import { esbuildPlugin } from '@web/dev-server-esbuild'
import { chromeLauncher } from '@web/test-runner-chrome'
import { chromeArguments, findChrome } from './scripts/find-chrome.mjs'
import { bundlesPlugin, wheelPlugin } from './widget/testing/plugins.mjs'

export default {
  files: 'widget/**/*.test.ts',
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['browser', 'production'] },
  // Real keys go to the page that has the focus.
  concurrency: 1,
  browsers: [chromeLauncher({
    // With scrollbars, to see that the page does not shift when they go.
    launchOptions: { executablePath: findChrome(), args: chromeArguments, ignoreDefaultArgs: ['--hide-scrollbars'] },
  })],
  plugins: [
    esbuildPlugin({ ts: true, target: 'es2022', tsconfig: 'tsconfig.json' }),
    bundlesPlugin(),
    wheelPlugin(),
  ],
  testsFinishTimeout: 300_000,
  browserStartTimeout: 120_000,
  testFramework: { config: { timeout: 20_000 } },
}
