import { esbuildPlugin } from '@web/dev-server-esbuild'
import { chromeLauncher } from '@web/test-runner-chrome'
import { chromeArguments, findChrome } from './scripts/find-chrome.mjs'
import { bundlesPlugin, mousePlugin } from './widget/testing/plugins.mjs'

const chrome = chromeLauncher({
  // With scrollbars, to see that the page does not shift when they go.
  launchOptions: { executablePath: findChrome(), args: chromeArguments, ignoreDefaultArgs: ['--hide-scrollbars'] },
})

const firefox =
  process.env.FIREFOX_PATH &&
  chromeLauncher({
    launchOptions: {
      browser: 'firefox',
      executablePath: process.env.FIREFOX_PATH,
      extraPrefsFirefox: { 'ui.prefersReducedMotion': 1, 'widget.gtk.overlay-scrollbars.enabled': false },
    },
  })
if (firefox) firefox.name = 'Firefox'

export default {
  files: 'widget/**/*.test.ts',
  hostname: '127.0.0.1',
  nodeResolve: { exportConditions: ['browser', 'production'] },
  // Real keys go to the page that has the focus.
  concurrency: 1,
  concurrentBrowsers: 1,
  browsers: firefox ? [chrome, firefox] : [chrome],
  plugins: [esbuildPlugin({ ts: true, target: 'es2022', tsconfig: 'tsconfig.json' }), bundlesPlugin(), mousePlugin()],
  testsFinishTimeout: 300_000,
  browserStartTimeout: 120_000,
  testFramework: { config: { timeout: 20_000 } },
}
