// Follows the README as a user would. npm stays offline, so what it would download is put in place beforehand.
import { exec, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { promisify } from 'node:util'
import { packagePath } from '../../api/package-path.ts'
import { cleanUp } from '../../api/testing/clean-up.ts'
import { createFolder } from '../../api/testing/files.ts'
import manifest from '../../package.json'

const REQUIRED = Object.keys(manifest.dependencies)
  .map(name => `[name='${name}'], [name='${name}'] *`)
  .join(', ')

/** None of the developer's own settings, and a cache that starts empty. */
function shellEnvironment() {
  return {
    PATH: process.env.PATH,
    HOME: createFolder(),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    npm_config_audit: 'false',
    npm_config_omit: 'optional',
    // The build has been done, and other tests are using it.
    npm_config_ignore_scripts: 'true',
  }
}

async function shell(command, cwd) {
  return (await promisify(exec)(command, { cwd, env: shellEnvironment(), maxBuffer: 1e8 })).stdout
}

/** The page's code block that holds `text`. */
export function codeBlock(page, text) {
  const blocks = readFileSync(packagePath(page), 'utf8').matchAll(/^```\w+\n(.*?)^```/gms)
  return [...blocks].map(([, code]) => code).find(code => code.includes(text))
}

/** A new folder in which the README's command has installed the tarball, with no optional dependency. */
export async function installByReadme() {
  const [downloads, cwd] = [createFolder(), createFolder()]
  const [required] = await Promise.all([
    shell(`npm query "${REQUIRED}"`, packagePath('.')),
    shell(`npm pack --pack-destination "${downloads}"`, packagePath('.')),
  ])
  for (const { path } of JSON.parse(required))
    cpSync(path, join(cwd, relative(packagePath('.'), path)), { recursive: true })
  // npm would download a package again if its commands were not linked.
  await shell('npm rebuild', cwd)
  await shell(codeBlock('README.md', '.tgz').replace('path/to', downloads), cwd)
  return cwd
}

export function link(project, name, owner) {
  mkdirSync(dirname(join(project, 'node_modules', name)), { recursive: true })
  symlinkSync(join(owner, 'node_modules', name), join(project, 'node_modules', name))
}

/** A project with `files`, the packages of `installed`, and `extras` from this one's. */
export function projectWith(installed, files, extras = []) {
  const cwd = createFolder({ 'package.json': '{"type": "module"}', ...files })
  // A copy, since a link would look for the extras beside its target.
  const home = join(cwd, 'node_modules/butler-search')
  cpSync(join(installed, 'node_modules/butler-search'), home, { recursive: true })
  for (const name of Object.keys(manifest.dependencies)) link(cwd, name, installed)
  for (const name of extras) link(cwd, name, packagePath('.'))
  return { cwd, program: join(home, manifest.bin['butler-search']) }
}

/** What the commands use of a clone in which `npm install` has run. */
export function createClone() {
  const cwd = createFolder()
  for (const path of ['package.json', 'dist', 'butler-configs'])
    cpSync(packagePath(path), join(cwd, path), { recursive: true })
  for (const name of Object.keys(manifest.dependencies)) link(cwd, name, packagePath('.'))
  return cwd
}

/** Runs the README's commands on a database and a free port. Resolves when the server listens. */
export async function runSteps(cwd, databaseUrl, indexDir) {
  const steps = codeBlock('README.md', 'butler-search init')
    .replace(/postgres:\S+/, () => `'${databaseUrl}'`)
    .replace(/butler-search serve/, '$& --port 0')
  const env = { ...shellEnvironment(), BUTLER_SEARCH_INDEX_DIR: indexDir }
  // A process group of its own, which can be stopped as Ctrl+C would stop it.
  const child = spawn('sh', ['-ec', steps], { cwd, env, detached: true })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', text => (output[stream] += text))
  const ended = once(child, 'close').then(() => new Error(`The steps ended: ${output.stderr}`))
  cleanUp(() => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGINT')
    return ended
  })
  for (;;) {
    const url = /listening on (\S+)\n/.exec(output.stdout)?.[1]
    if (url) return { url, output }
    const next = await Promise.race([once(child.stdout, 'data'), ended])
    if (next instanceof Error) throw next
  }
}
