// pg and other CommonJS libraries require Node's modules. In an ES module that esbuild has bundled, `require` is a stand-in
// that throws unless there is a global one. This file is an entry of the build, so that it runs before those libraries.
import { createRequire } from 'node:module'

// Outside a bundle an ES module has no `require`, and a CommonJS bundle has no import.meta.url.
if (typeof require === 'function' && import.meta.url) globalThis.require ??= createRequire(import.meta.url)
