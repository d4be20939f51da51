import type { Plugin } from 'vite'

/** Escapes all but ASCII, because a classic script is decoded with the charset of the page that loads it. */
export function asciiOnly(): Plugin {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`
  return {
    name: 'ascii-only',
    generateBundle(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === 'chunk') file.code = file.code.replace(/[\u0080-\uffff]/g, escape)
      }
    },
  }
}
