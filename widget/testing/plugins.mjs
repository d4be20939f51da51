import { build } from 'vite'

const inMemory = { logLevel: 'error', build: { write: false } }

const bundles = {
  '/assets/butler-search.js': () => build({ ...inMemory, configFile: 'widget/vite.config.ts' }),
  // React is CommonJS, which a browser cannot import.
  '/assets/react-host.js': () =>
    build({
      ...inMemory,
      configFile: false,
      define: { 'process.env.NODE_ENV': '"development"' },
      build: { write: false, minify: false, lib: { entry: 'widget/testing/react-host.ts', formats: ['es'] } },
    }),
}

/** Serves bundles built afresh from the source, and a page that is hard on the classic script. */
export function bundlesPlugin() {
  const built = new Map()
  return {
    name: 'bundles',
    async serverStart() {
      for (const [path, bundle] of Object.entries(bundles)) built.set(path, [await bundle()].flat()[0].output[0].code)
    },
    serve(context) {
      if (context.path === '/strict-page') {
        const body = '<!doctype html><title>Host</title><butler-search debounce="0"></butler-search>'
        const headers = { 'content-security-policy': "default-src 'self'" }
        return { body, headers, type: 'text/html; charset=windows-1252' }
      }
      return built.has(context.path) ? { body: built.get(context.path), type: 'js' } : undefined
    },
  }
}

/** The commands `wheel` and `double-click`, which use the real mouse at a point. */
export function mousePlugin() {
  const commands = {
    'wheel': async (mouse, { x, y, deltaY }) => {
      await mouse.move(x, y)
      await mouse.wheel({ deltaY })
    },
    'double-click': (mouse, { x, y }) => mouse.click(x, y, { count: 2, delay: 80 }),
  }
  return {
    name: 'mouse',
    async executeCommand({ command, payload, session }) {
      if (!Object.hasOwn(commands, command)) return undefined
      await commands[command](session.browser.getPage(session.id).mouse, payload)
      return true
    },
  }
}
