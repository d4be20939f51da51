import { transform } from 'lightningcss'
import { type Plugin, Visitor } from 'vite'

/** Minifies the `css` and `html` templates, which to a JavaScript minifier are only strings. */
export function minifyTemplates(): Plugin {
  return {
    name: 'minify-templates',
    enforce: 'post',
    transform(code, id) {
      if (id.includes('node_modules') || !id.endsWith('.ts')) return null

      const edits: { start: number; end: number; text: string }[] = []
      new Visitor({
        TaggedTemplateExpression({ tag, quasi }) {
          if (tag.type !== 'Identifier' || (tag.name !== 'css' && tag.name !== 'html')) return
          const minify = tag.name === 'css' ? minifyCss : minifyHtml
          for (const { start, value } of quasi.quasis) {
            const from = code.indexOf(value.raw, start)
            edits.push({ start: from, end: from + value.raw.length, text: minify(value.raw) })
          }
        },
      }).visit(this.parse(code))

      const lastFirst = edits.toSorted((a, b) => b.start - a.start)
      return lastFirst.reduce((result, { start, end, text }) => result.slice(0, start) + text + result.slice(end), code)
    },
  }
}

/**
 * Cuts from hotkeys-js what a single wildcard binding never reaches: its methods, its key names and unbinding.
 * Tree shaking cannot, since all of them hang on the one exported function. Saves 1.2 kB gzipped.
 */
export function trimHotkeys(): Plugin {
  const unused = [/(?<=const _api = \{)[^}]+/, /(?<=const _keyMap = \{)[^]+?(?=\n\};)/, /if \(single\) unbind\(.*/]
  return {
    name: 'trim-hotkeys',
    transform(code, id) {
      if (!id.includes('node_modules/hotkeys-js/')) return null
      const missing = unused.find(part => !part.test(code))
      if (missing) this.error(`hotkeys-js no longer has ${missing}. Update trimHotkeys for this version.`)
      return unused.reduce((rest, part) => rest.replace(part, ''), code)
    },
  }
}

/** The globals in which Lit registers itself. A page with its own Lit would warn of two versions. */
export const litGlobals = ['litPropertyMetadata', 'litHtmlVersions', 'litElementVersions', 'reactiveElementVersions']

/** Turns `globalThis.litHtmlVersions` and its like into plain names, for the bundle's `intro` to declare. */
export function localiseLitGlobals(): Plugin {
  const access = new RegExp(`[\\w$]+\\.(${litGlobals.join('|')})\\b`, 'g')
  return {
    name: 'localise-lit-globals',
    transform: (code, id) => (/node_modules\/@?lit/.test(id) ? code.replace(access, '$1') : null),
  }
}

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

function minifyCss(source: string): string {
  return transform({ filename: 'styles.css', code: Buffer.from(source), minify: true }).code.toString()
}

/** A line break before an attribute is a space; any other is only layout of the source. */
function minifyHtml(source: string): string {
  return source.replace(/\s*\n\s*(?=[\w.?@])/g, ' ').replace(/\s*\n\s*/g, '')
}
