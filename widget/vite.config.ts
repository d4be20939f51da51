import { fileURLToPath } from 'node:url'
import minifyTemplates from '@lit-labs/rollup-plugin-minify-html-literals'
import { defineConfig } from 'vite'
import { asciiOnly } from './build/ascii-only.ts'

/**
 * Lit registers itself on `globalThis`, where a page's own Lit would warn of two versions. Inside the script that name
 * is an object that keeps Lit's own entries to itself, and stands for the window in all else.
 */
const OWN_GLOBALS = `const litPropertyMetadata = new WeakMap();
const globalThis = new Proxy({ litPropertyMetadata }, {
  get: (own, name) => (/(Versions|Metadata)$/.test(name) ? own : window)[name],
  set: (own, name, value) => Reflect.set(/(Versions|Metadata)$/.test(name) ? own : window, name, value),
});`

// Builds the classic script. The package's imports are built by unbuild.
export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  publicDir: false,
  plugins: [minifyTemplates({ failOnError: true }), asciiOnly()],
  build: {
    target: 'es2022',
    // After rolldown's own minifier, it takes off another hundredth.
    minify: 'terser',
    terserOptions: { ecma: 2020, compress: { passes: 3 } },
    emptyOutDir: false,
    modulePreload: false,
    rolldownOptions: {
      input: fileURLToPath(new URL('script.ts', import.meta.url)),
      output: {
        format: 'iife',
        entryFileNames: 'butler-search.js',
        minify: true,
        intro: OWN_GLOBALS,
        postBanner: '/*! butler-search, MIT. With Lit (c) Google LLC, BSD-3-Clause; hotkeys-js (c) Kenny Wong, MIT. */',
      },
    },
  },
})
