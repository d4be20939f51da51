import { command } from './command.ts'
import { listen, portArgs } from './listen.ts'

export const demo = command('demo', 'Try it on an embedded PostgreSQL with sample data', portArgs, async args => {
  const { startDemo } = await import('../../demo/server/start.ts')
  const listener = await listen(args.port, '127.0.0.1')
  try {
    console.log('Starting an embedded PostgreSQL with sample data...')
    const demo = await startDemo()
    const served = listener.serve(demo.app)
    console.log(
      `\n  Dashboard  ${listener.url}/\n  React app  ${listener.url}/app/\n  Database   ${demo.databaseUrl}\n`,
    )
    console.log('Open one and press Ctrl+K (Cmd+K on a Mac). Ctrl+C stops the demo.')
    await served
    await demo.stop()
  } finally {
    listener.close()
  }
})
