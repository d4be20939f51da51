import type { ButlerSearchCommand } from '../../../widget/index.ts'
import { BUTLERS } from '../../database/schema.ts'
import { setTheme } from './theme.ts'

const THEMES = [
  ['Light', 'light'],
  ['Dark', 'dark'],
  ['As the system', ''],
] as const

/** The dashboard's own pages and actions, for the palette. */
export const COMMANDS: ButlerSearchCommand[] = [
  { id: 'overview', title: 'Overview', keywords: ['home', 'dashboard'], group: 'Go to', url: '/' },
  {
    id: 'butlers',
    title: 'Butlers',
    group: 'Go to',
    icon: 'folder',
    children: BUTLERS.map(name => ({ id: name, title: name, url: `/butlers/${name}` })),
  },
  {
    id: 'theme',
    title: 'Change theme',
    keywords: ['appearance', 'mode'],
    group: 'Actions',
    children: THEMES.map(([title, scheme]) => ({ id: title, title, run: () => setTheme(scheme) })),
  },
  {
    id: 'copy-link',
    title: 'Copy link to this page',
    keywords: ['share', 'url'],
    group: 'Actions',
    icon: 'file',
    run: () => navigator.clipboard.writeText(location.href),
  },
]
