import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Plugin } from 'rollup'
import license from 'rollup-plugin-license'
import { LANGUAGES } from '../api/text/stems.ts'

/** Puts the text of the classic script into the API's code, where a host's bundler takes it along. */
export function builtInScript(): Plugin {
  const module = resolve('api/http/built-in-script.ts')
  return {
    name: 'built-in-script',
    load: id =>
      id === module
        ? `export const builtInScript = ${JSON.stringify(readFileSync('dist/butler-search.js', 'utf8'))}`
        : undefined,
  }
}

/** Spells out each import(`package/${language}`), since no bundler follows a computed name into a package. */
export function languageImports(): Plugin {
  return {
    name: 'language-imports',
    transform: code =>
      code.replace(/import\(`([\w@/-]+)\$\{language\}`\)/g, (_, prefix: string) => {
        const loaders = LANGUAGES.map(language => `${language}: () => import('${prefix}${language}')`)
        return `({ ${loaders.join(', ')} })[language]()`
      }),
  }
}

/** Lists the libraries that are copied into dist/, each with its version and licence. */
export function licences(): Plugin {
  return license({ thirdParty: { multipleVersions: true, output: 'dist/THIRD-PARTY-LICENSES.txt' } })
}
