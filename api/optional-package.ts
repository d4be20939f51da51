import { packageFolder } from './package-path.ts'

/** Loads a native package from beside this one. An `import` would make a host's bundler try to take it in. */
export function requireOptional<Module>(name: string): Module {
  const { createRequire } = process.getBuiltinModule('node:module')
  return createRequire(`${packageFolder() ?? process.cwd()}/package.json`)(name)
}
