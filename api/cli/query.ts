import { loadConfig } from '../config/load.ts'
import type { Highlight, SearchResponse, SearchResult } from '../contract/answers.ts'
import { Service } from '../create.ts'
import { withCommandTimeout } from '../installation/check.ts'
import { accessOf, asArgs, command, configArgs, configOptions } from './command.ts'
import { inert, inertJson, styled, terminalLogger } from './terminal.ts'

export const query = command(
  'query',
  'Search once and print the results',
  {
    text: { type: 'positional', description: 'What to search for' },
    json: { type: 'boolean', description: 'Print the answer as GET /api/search gives it' },
    limit: { type: 'string', valueHint: 'N', description: 'Results per category (default: 5)' },
    match: {
      type: 'string',
      valueHint: 'MODE',
      description: 'literal (the default), smart, ranked, semantic or hybrid',
    },
    categories: { type: 'string', valueHint: 'A,B', description: 'Search only these categories' },
    butlers: { type: 'string', valueHint: 'A,B', description: 'Search only these butlers' },
    ...asArgs,
    ...configArgs,
  },
  async args => {
    const config = loadConfig(configOptions(args))
    const access = accessOf(args.as)
    const withVectors = args.match === 'semantic' || args.match === 'hybrid'
    // The embeddings server may have to load its model, and gives that up if the command ends first.
    const engine = new Service(withVectors ? withCommandTimeout(config) : config, terminalLogger, {
      files: 'none',
      isCommand: true,
    })
    try {
      const { limit, match, categories, butlers } = args
      await engine.openIndexes({ categories, butlers })
      const response = await engine.search({ q: args._.join(' '), limit, match, categories, butlers }, { access })
      console.log(args.json ? inertJson(response) : format(response, match))
      if (response.total === 0 && response.degraded.length > 0) process.exitCode = 1
    } finally {
      await engine.close()
    }
  },
)

function format(
  { results, total, more, degraded, corrected, best, incomplete }: SearchResponse,
  match: string | undefined,
): string {
  const groups = Object.entries(results)
    .filter(([, found]) => found.length > 0)
    .map(([category, found]) =>
      [
        styled('bold', inert(category)),
        ...found.map(formatResult),
        ...(more.includes(category) ? [styled('dim', '  and more; raise --limit to see them')] : []),
      ].join('\n'),
    )
  if (total === 0) groups.push(degraded.length > 0 ? 'No results from the sources that answered' : 'No results found')
  const missing = degraded.map(({ butler, category, reason }) =>
    inert(`No answer from ${butler} / ${category}: ${reason}`),
  )
  if (incomplete) missing.push('The search was not complete, so there may be other results')
  const notices = [
    ...(corrected ? [`Showing results for ${inert(corrected)}`] : []),
    ...(match !== 'ranked' && best?.matchedBy === 'ranked' ? ['No result has every word. These have some.'] : []),
  ]
  return [...notices, ...groups, missing.join('\n')].join('\n\n').trimEnd()
}

function formatResult({ title, subtitle, excerpt, highlights, butler, category, url, inactive }: SearchResult): string {
  const aside = (subtitle === `${butler} / ${category}` ? `[${butler}]` : subtitle) + (inactive ? ' (inactive)' : '')
  return [
    `  ${marked(title, highlights.title)} ${styled('dim', inert(aside))}`,
    ...(excerpt === title ? [] : [`    ${marked(excerpt, highlights.excerpt)}`]),
    ...(url ? [`    ${styled('dim', inert(url))}`] : []),
  ].join('\n')
}

function marked(text: string, highlights: Highlight[]): string {
  const cuts = [0, ...highlights.flat()]
  return cuts
    .map((start, index) => inert(text.slice(start, cuts[index + 1])))
    .map((piece, index) => (index % 2 === 1 ? styled(['bold', 'yellow'], piece) : piece))
    .join('')
}
