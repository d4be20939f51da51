import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { packagePath } from '../package-path.ts'
import { cleanUp } from './clean-up.ts'

/** Starts the built command, with none of the developer's own connection settings. */
export function startCommand(args, { env, cwd, program = packagePath('dist/cli.mjs') } = {}) {
  const child = spawn(process.execPath, [program, ...args], { cwd, env: { PATH: process.env.PATH, ...env } })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', text => (output[stream] += text))
  // `close` waits for every process that holds the output, the command's children included.
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }))
  const stop = (signal = 'SIGINT') => {
    child.kill(signal)
    return ended
  }
  cleanUp(stop)
  return { child, output, ended, stop }
}

export function runCommand(args, options) {
  return startCommand(args, options).ended
}

/** Starts `serve` or `demo` on a free port, and waits for it to print its URL. */
export async function startServer(args, options) {
  const command = startCommand([...args, '--port', '0'], options)
  const failed = command.ended.then(({ stderr }) => new Error(`It ended: ${stderr}`))
  for (;;) {
    const url = /http:\/\/[\d.]+:\d+/.exec(command.output.stdout)?.[0]
    if (url) return { ...command, url }
    const next = await Promise.race([once(command.child.stdout, 'data'), failed])
    if (next instanceof Error) throw next
  }
}

/** The flags and environment that give a command the same config as an API started in this process. */
export function like({ options: { configDir, config, env } }) {
  return { flags: [...(configDir ? ['--config-dir', configDir] : []), ...(config ? ['--config', config] : [])], env }
}
