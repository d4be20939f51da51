import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { defineBuildConfig } from 'unbuild'
import { build as buildWithVite } from 'vite'

const ENTRIES = {
  'index': 'widget/index',
  'react': 'widget/react',
  'api': 'api/index',
  'require-in-bundle': 'api/require-in-bundle',
  'cli': 'api/cli/main',
  'sqlite-reader': 'api/stores/sqlite/reader-process',
  'demo-server': 'demo/server/start',
  'demo-database': 'demo/database/process',
}
/** The entries that other programs import. */
const TYPED = ['index', 'react', 'api']

/** Puts the text of the classic script into the API's code, where a host's bundler takes it along. */
const builtInScript = {
  name: 'built-in-script',
  load: (id: string): string | undefined =>
    id === resolve('api/http/built-in-script.ts')
      ? `export const builtInScript = ${JSON.stringify(readFileSync('dist/butler-search.js', 'utf8'))}`
      : undefined,
}

export default defineBuildConfig({
  entries: Object.entries(ENTRIES).map(([name, input]) => ({ input, name })),
  declaration: 'node16',
  externals: ['@lit/reactive-element'],
  rollup: {
    // The element changes the settings of hotkeys-js, so it must not share a copy with the page.
    inlineDependencies: ['hotkeys-js', '@lit/task'],
    // All that @lit/task takes from this package, the installed Lit exports too.
    output: { paths: { '@lit/reactive-element': 'lit' }, importAttributesKey: 'with' },
    // Class fields would hide the accessors that Lit makes for the element's properties.
    esbuild: {
      target: 'es2022',
      supported: { 'import-attributes': true },
      tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    },
  },
  hooks: {
    async 'rollup:options'(_, { plugins }) {
      // Here dist/ has been emptied, and the API, which holds the script, is still to be built.
      await buildWithVite({ configFile: 'widget/vite.config.ts' })
      plugins.push(builtInScript)
    },
    'rollup:dts:options'(_, options) {
      options.input = Object.fromEntries(Object.entries(options.input ?? {}).filter(([name]) => TYPED.includes(name)))
    },
  },
})
