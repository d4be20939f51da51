import { defineBuildConfig } from 'unbuild'

export default defineBuildConfig({
  entries: [
    { input: 'widget/index', name: 'index' },
    { input: 'widget/react', name: 'react' },
    { input: 'api/index', name: 'api' },
    { input: 'api/cli/main', name: 'cli' },
    { input: 'api/index/file/worker', name: 'index-worker' },
    { input: 'demo/server/start', name: 'demo-server' },
    { input: 'demo/database/process', name: 'demo-database' },
  ],
  declaration: 'node16',
  rollup: {
    // A private copy: hotkeys-js keeps its filter in module state, which the host's copy must not share.
    inlineDependencies: ['hotkeys-js'],
    // Without these, decorators are left raw and the build still succeeds.
    esbuild: {
      target: 'es2022',
      tsconfigRaw: { compilerOptions: { experimentalDecorators: true, useDefineForClassFields: false } },
    },
  },
})
