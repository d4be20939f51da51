import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vite'

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url))

export default defineConfig({
  root: path('pages'),
  logLevel: 'warn',
  build: {
    outDir: path('../dist/demo'),
    emptyOutDir: true,
    rolldownOptions: {
      input: [path('pages/index.html'), path('pages/app/index.html'), path('pages/shop/index.html')],
      // React Router's "use client" means nothing outside a server-components build.
      onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
    },
  },
})
