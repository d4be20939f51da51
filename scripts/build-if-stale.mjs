// Lets `npm start`, `npm test` and the first `npx` in a clone skip the build when nothing has changed since the last one.
import { execSync } from 'node:child_process'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'

const LAST_OUTPUT = 'dist/demo/index.html'

const inputs = ['api', 'widget', 'demo']
  .flatMap(folder => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(file => join(folder, file)))
  .filter(file => !file.includes('.test.'))
  .concat('package.json', 'package-lock.json', 'build.config.ts')
const builtAt = statSync(LAST_OUTPUT, { throwIfNoEntry: false })?.mtimeMs ?? 0

if (inputs.some(file => statSync(file).mtimeMs > builtAt)) execSync('npm run build', { stdio: 'inherit' })
