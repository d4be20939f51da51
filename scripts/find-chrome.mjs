import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { Launcher } from 'chrome-launcher'
import { chromium } from 'playwright-core'

/** Debian's Chromium without its windows, which takes a third less time. */
const HEADLESS_SHELL = '/usr/bin/chromium-headless-shell'

/**
 * The path of a Chrome or Chromium for the tests: CHROME_PATH, an installed one, else Playwright's download.
 * @returns {string}
 */
export function findChrome() {
  const installed = process.env.CHROME_PATH || (existsSync(HEADLESS_SHELL) ? HEADLESS_SHELL : installedChrome())
  if (installed) return installed

  if (!existsSync(chromium.executablePath())) {
    const playwright = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'))
    spawnSync(process.execPath, [join(playwright, 'cli.js'), 'install', '--no-shell', 'chromium'], { stdio: 'inherit' })
  }
  if (existsSync(chromium.executablePath())) return chromium.executablePath()

  throw new Error(
    'The tests need Chrome or Chromium, and the download failed. Install one ' +
      '(Debian: apt-get install chromium; macOS: brew install --cask google-chrome) or set CHROME_PATH to it.',
  )
}

/** Keeps the browser off the network and light; as root it does not start with its sandbox. */
export const chromeArguments = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  // Each new window would otherwise render an address bar's popups, and in software, which takes longer than the test.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess',
  '--disable-gpu',
  '--disable-software-rasterizer',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
]

/** @returns {string | undefined} */
function installedChrome() {
  try {
    return Launcher.getFirstInstallation()
  } catch {
    // On Linux it throws when there is none.
    return undefined
  }
}
