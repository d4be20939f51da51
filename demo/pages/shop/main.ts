import { SHORTCUT } from '../shared/load-page.ts'
import { followTheme } from '../shared/theme.ts'

followTheme()
document.getElementById('shortcut')?.replaceChildren(SHORTCUT)
const settings = await fetch('/shop/butler-search.toml')
document.getElementById('settings')?.replaceChildren(await settings.text())
