// Whatever is imported from devDependencies is copied into dist/, which keeps an install small: a library's source maps,
// other formats and unused parts are most of its size.
import { defineBuildConfig } from 'unbuild'
import { build as buildWithVite } from 'vite'
import { builtInScript, languageImports, licences } from './scripts/build-plugins.ts'

const ENTRIES = {
  'index': 'widget/index',
  'react': 'widget/react',
  'api': 'api/index',
  'cli': 'api/cli/main',
  'index-worker': 'api/index/file/worker',
  'sqlite-reader': 'api/stores/sqlite/reader-process',
  'demo-server': 'demo/server/start',
  'demo-database': 'demo/database/process',
}
/** The entries that other programs import. */
const TYPED = ['index', 'react', 'api']

export default defineBuildConfig({
  entries: Object.entries(ENTRIES).map(([name, input]) => ({ input, name })),
  declaration: 'node16',
  rollup: {
    inlineDependencies: true,
    resolve: { exportConditions: ['node', 'production'], preferBuiltins: true },
    // With the prefix they would become createRequire(import.meta.url), which throws in a host's CommonJS bundle.
    replace: { delimiters: ['', ''], values: { "require('node:": "require('" } },
    // Class fields would hide the accessors that Lit makes for the element's properties.
    esbuild: { target: 'es2022', tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } } },
  },
  hooks: {
    async 'rollup:options'(_, { plugins }) {
      // Here dist/ has been emptied, and the API, which holds the script, is still to be built.
      await buildWithVite({ configFile: 'widget/vite.config.ts' })
      plugins.push(builtInScript(), languageImports(), licences())
    },
    'rollup:dts:options'(_, options) {
      options.input = Object.fromEntries(Object.entries(options.input ?? {}).filter(([name]) => TYPED.includes(name)))
      options.plugins = options.plugins.filter(({ name }) => name !== licences().name)
    },
  },
})
