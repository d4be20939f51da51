import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vite'
import { asciiOnly, litGlobals, localiseLitGlobals, minifyTemplates, trimHotkeys } from './build/plugins.ts'

// Builds the classic script. The package's imports are built by unbuild.
export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  publicDir: false,
  plugins: [minifyTemplates(), trimHotkeys(), localiseLitGlobals(), asciiOnly()],
  build: {
    target: 'es2022',
    emptyOutDir: false,
    modulePreload: false,
    rolldownOptions: {
      input: fileURLToPath(new URL('script.ts', import.meta.url)),
      output: {
        format: 'iife',
        entryFileNames: 'butler-search.js',
        intro: `let ${litGlobals.join(', ')};`,
        postBanner: '/*! butler-search, MIT. With Lit (c) Google LLC, BSD-3-Clause; hotkeys-js (c) Kenny Wong, MIT. */',
      },
    },
  },
})
