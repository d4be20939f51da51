import { pathToFileURL } from 'node:url'
import type { H3 } from 'h3'
import { packagePath } from '../package-path.ts'
import { command } from './command.ts'
import { listen, portArgs } from './listen.ts'

/** The demo is an application of the API like any other, and is built by itself. */
interface DemoModule {
  startDemo(): Promise<{ app: H3; databaseUrl: string; stop(): Promise<void> }>
}

export const demo = command('demo', 'Try it on an embedded PostgreSQL with sample data', portArgs, async args => {
  const { startDemo }: DemoModule = await import(pathToFileURL(packagePath('dist/demo-server.mjs')).href)
  const listener = await listen(args.port, '127.0.0.1')
  try {
    console.log('Starting an embedded PostgreSQL with sample data...')
    const demo = await startDemo()
    const served = listener.serve(demo.app)
    console.log(
      `\n  Dashboard  ${listener.url}/\n  React app  ${listener.url}/app/\n  Shop       ${listener.url}/shop/\n  Database   ${demo.databaseUrl}\n`,
    )
    console.log('Open one and press Ctrl+K (Cmd+K on a Mac). Ctrl+C stops the demo.')
    await served
    await demo.stop()
  } finally {
    listener.close()
  }
})
