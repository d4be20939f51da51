// How much of a frame an arrow key takes, with 100 results in each of six categories and the preview open.
import { chromium } from 'playwright-core'
import { chromeArguments, findChrome } from './find-chrome.mjs'

const browser = await chromium.launch({ executablePath: findChrome(), args: chromeArguments })
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
await page.setContent('<butler-search endpoint="https://sample.invalid/search" storage-key=""></butler-search>')
await page.addScriptTag({ path: 'dist/butler-search.js' })

const { work, frames } = await page.evaluate(async () => {
  const palette = document.querySelector('butler-search')
  const results = Object.fromEntries(
    [...'abcdef'].map(category => [
      category,
      Array.from({ length: 100 }, (_, n) => ({
        id: `${n}`,
        category,
        butler: 'sample',
        title: `Sample row ${n}`,
        url: `/${n}`,
        time: '2026-01-01',
        excerpt: 'sample text '.repeat(16),
        highlights: {
          title: [[0, 6]],
          excerpt: [
            [0, 6],
            [48, 54],
          ],
        },
      })),
    ]),
  )
  palette.fetch = async () => Response.json({ results })
  palette.show('sample')
  await new Promise(resolve => setTimeout(resolve, 1000))

  const [work, frames] = [[], []]
  const frame = () => new Promise(resolve => requestAnimationFrame(resolve))
  for (let n = 0; n < 60; n++) frames.push(-(await frame()) + (await frame()))
  for (let n = 0; n < 300; n++) {
    await frame()
    const started = performance.now()
    palette.shadowRoot.activeElement.dispatchEvent(
      new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true, composed: true }),
    )
    // A task that is queued during a frame runs after that frame has been painted.
    await new Promise(resolve => setTimeout(resolve))
    work.push(performance.now() - started)
  }
  return { work, frames }
})
await browser.close()

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]
for (const share of [0.5, 0.95]) {
  const time = percentile(work, share)
  console.log(
    `p${share * 100} from key to paint: ${time.toFixed(1)} ms, ${(time / percentile(frames, 0.5)).toFixed(2)} of a frame`,
  )
}
