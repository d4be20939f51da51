import { fileURLToPath } from 'node:url'
import minifyTemplates from '@lit-labs/rollup-plugin-minify-html-literals'
import { defineConfig } from 'vite'
import { asciiOnly } from './build/ascii-only.ts'

/**
 * Lit registers itself on `globalThis`, where a page's own Lit would warn of two versions. Inside the script that name
 * is an object of its own, with the two things that Lit reads from the window.
 */
const OWN_GLOBALS = `const litPropertyMetadata = new WeakMap();
const globalThis = { ShadowRoot, trustedTypes: window.trustedTypes, litPropertyMetadata };`

// Builds the classic script. The package's imports are built by unbuild.
export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  publicDir: false,
  plugins: [
    minifyTemplates({ failOnError: true, options: { minifyOptions: { removeAttributeQuotes: true } } }),
    asciiOnly(),
  ],
  // The imports also load on a server. The script does not.
  define: { 'typeof window': '"object"', 'typeof document': '"object"', 'typeof navigator': '"object"' },
  build: {
    target: 'es2022',
    emptyOutDir: false,
    modulePreload: false,
    rolldownOptions: {
      input: fileURLToPath(new URL('script.ts', import.meta.url)),
      output: {
        format: 'iife',
        entryFileNames: 'butler-search.js',
        minify: true,
        intro: OWN_GLOBALS,
        postBanner:
          '/*! butler-search, MIT. With Lit and @lit/task (c) Google LLC, BSD-3-Clause; hotkeys-js (c) Kenny Wong, MIT. */',
      },
    },
  },
})
