// Whatever is imported from devDependencies is copied into dist/, which keeps an install small: a library's source maps,
// other formats and unused parts are most of its size.
import { type BuildConfig, defineBuildConfig } from 'unbuild'
import { build as buildWithVite } from 'vite'
import {
  builtInScript,
  languageImports,
  licences,
  withoutLitGlobals,
  withoutLogTransports,
} from './scripts/build-plugins.ts'

const WIDGET = { index: 'widget/index', react: 'widget/react' }
const SERVER = {
  'api': 'api/index',
  'cli': 'api/cli/main',
  'index-worker': 'api/index/file/worker',
  'sqlite-reader': 'api/stores/sqlite/reader-process',
  'demo-server': 'demo/server/start',
  'demo-database': 'demo/database/process',
}
/** The entries that other programs import. */
const TYPED = ['index', 'react', 'api']

function rollupFor(platform: 'browser' | 'node'): BuildConfig['rollup'] {
  return {
    inlineDependencies: true,
    resolve: { exportConditions: [platform, 'production'], preferBuiltins: true },
    // With the prefix they would become createRequire(import.meta.url), which throws in a host's CommonJS bundle.
    replace: { delimiters: ['', ''], values: { "require('node:": "require('" } },
    // Without these, decorators are left raw and the build still succeeds.
    esbuild: {
      target: 'es2022',
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true, useDefineForClassFields: false } },
    },
  }
}

export default defineBuildConfig([
  // Lit has one build for browsers, and one that loads without a DOM.
  {
    entries: Object.entries(WIDGET).map(([name, input]) => ({ input, name: `browser/${name}` })),
    declaration: false,
    rollup: rollupFor('browser'),
    hooks: {
      // It would report the files of the next build as missing.
      'build:done': ({ warnings }) => warnings.clear(),
    },
  },
  {
    entries: Object.entries({ ...WIDGET, ...SERVER }).map(([name, input]) => ({ input, name })),
    declaration: 'node16',
    rollup: rollupFor('node'),
    hooks: {
      'build:before': async () => void (await buildWithVite({ configFile: 'widget/vite.config.ts' })),
      'rollup:options': (_, { plugins }) =>
        void plugins.push(builtInScript(), languageImports(), withoutLogTransports(), licences()),
      'rollup:dts:options'(_, options) {
        options.input = Object.fromEntries(Object.entries(options.input ?? {}).filter(([name]) => TYPED.includes(name)))
        options.plugins = [withoutLitGlobals(), ...options.plugins.filter(({ name }) => name !== licences().name)]
      },
    },
  },
])
