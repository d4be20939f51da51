import { guard } from 'lit/directives/guard.js'
import type { SearchResult } from '../api/contract/answers.ts'
import { type CommandMatch, matchCommands } from './commands.ts'
import { navigateEvent } from './events.ts'
import { followable, opensElsewhere, withBase } from './link.ts'
import { complete } from './narrowing.ts'
import { keyOf, type Row } from './paging.ts'
import type { Host, Palette } from './palette.ts'
import type { Group, Option } from './view/list.ts'
import { commandRow, plainRow, resultRow, type RowLook } from './view/rows.ts'

/** So many commands stand above a search's results. */
const commandsBesideResults = 4

const optionsByResults = new WeakMap<SearchResult[], { dependencies: unknown[]; options: Option[] }>()

/** What the list offers, and what choosing each row does. What needs no request comes first. */
export function buildGroups(palette: Palette): Group[] {
  const { entry, labels, narrowed, search } = palette
  const completionOptions = narrowed.completions.map((filter, index): Option => ({
    key: `filter-${index}`,
    content: plainRow('tag', filter),
    // The start of a filter's name is as likely to be a word to search for, unless that found nothing.
    passive: filter.endsWith(':') && (search.loading || search.hasResults),
    choose: () => entry.set({ text: complete(entry.text, filter) }),
  }))
  return [
    { label: labels.recent, options: entry.text.trim() || entry.parent || entry.chip ? [] : recentOptions(palette) },
    { label: labels.filters, options: completionOptions },
    ...commandGroups(palette),
    ...withBestOnTop(resultGroups(palette), palette),
  ].filter(({ options }) => options.length)
}

function recentOptions({ recents, entry, selection, labels }: Palette): Option[] {
  return recents.queries.map((text, index, all) => {
    const remove = (): void => {
      recents.remove(text)
      selection.choose(`recent-${Math.min(index, all.length - 2)}`)
    }
    const content = plainRow('search', text, { label: labels.remove, remove })
    return { key: `recent-${index}`, content, remove, choose: () => entry.set({ text }) }
  })
}

function commandGroups(palette: Palette): Group[] {
  const {
    host,
    entry: { text, chip, parent, commandText },
    search,
    labels,
  } = palette
  const alone = commandText !== undefined
  const matches =
    chip && !alone ? [] : matchCommands(parent?.children ?? host.commands ?? [], commandText ?? text, alone)
  const isSearch = !alone && text.trim() !== ''
  // Some row is always nearest in meaning.
  const foundNothing =
    search.answer &&
    !search.loading &&
    (!search.hasResults || search.answer.best?.matchedBy === 'semantic') &&
    !search.unfinished
  const groups = new Map<string, Group>()
  for (const [index, match] of matches.slice(0, isSearch ? commandsBesideResults : undefined).entries()) {
    const label = match.command.group ?? (match.parents.at(-1) ?? parent)?.title ?? labels.commands
    if (!groups.has(label)) groups.set(label, { label, options: [] })
    const passive = isSearch && !match.isNamed && !(match.isBegun && foundNothing)
    const option = { ...commandOption(palette, match), key: `command-${index}`, content: commandRow(match), passive }
    groups.get(label)?.options.push(option)
  }
  return [...groups.values()]
}

function commandOption({ host, entry }: Palette, { command, parents }: CommandMatch): Pick<Option, 'href' | 'choose'> {
  const { id, title, url = null, children } = command
  const path = [...entry.path, ...parents.map(parent => parent.id), id]
  if (children) return { choose: () => entry.set({ text: '', path }) }
  const run = (): unknown => host.updateComplete.then(() => command.run?.(command))
  if (url) return link(host, { id, title, url, category: 'commands' } as SearchResult, { afterwards: run })
  return {
    choose: () => {
      host.hide()
      run()
    },
  }
}

function resultGroups(palette: Palette): Group[] {
  const { search, selection, sources, recents, labels } = palette
  return sources.sort([...search.pages.keys()]).map(name => {
    const { label, icon } = sources.describe(name)
    const paging = search.pages.get(name)!
    const { rows, hasMore, isCutOff } = paging
    const keyAt = (index: number): string => `result-${encodeURIComponent(name)}-${index}`
    const showMore = async (): Promise<void> => {
      recents.commit()
      await search.showMore(name)
      if (search.pages.get(name) === paging && paging.rows[rows.length]) selection.choose(keyAt(rows.length))
    }
    return {
      label: labels.category(label, name),
      icon,
      stale: search.loading,
      showMore: hasMore ? showMore : undefined,
      isCutOff,
      options: resultOptions(palette, rows, keyAt),
    }
  })
}

/** The best result leaves its category for a group of its own, unless it is the first one anyway. */
function withBestOnTop(groups: Group[], { search, labels }: Palette): Group[] {
  const best = search.answer?.best
  const isBest = ({ result }: Option): boolean => Boolean(best && result && keyOf(result) === keyOf(best))
  const own = groups.find(({ options }) => options.some(isBest))
  if (!own || groups.flatMap(({ options }) => options).findIndex(isBest) === 0) return groups

  const others = own.options.filter(option => !isBest(option))
  const top = { ...own, label: labels.best(own.label), options: own.options.filter(isBest) }
  if (others.length) Object.assign(top, { isContinued: true, isCutOff: false })
  return [top, ...groups.map(group => (group === own ? { ...own, options: others } : group))]
}

/** The same array for the same results, so that an arrow key does not work out hundreds of rows again. */
function resultOptions(
  { host, entry, recents, selection, sources, labels }: Palette,
  found: Row[],
  keyAt: (index: number) => string,
): Option[] {
  const look: RowLook = { colors: host.colors, hasButlers: sources.hasButlers, inactiveLabel: labels.inactive }
  const dependencies = [host.base, ...Object.values(look)]
  const known = optionsByResults.get(found)
  if (known?.dependencies.every((value, index) => value === dependencies[index])) return known.options

  const options = found.map((result, index): Option => {
    const key = keyAt(index)
    const { href, choose } = link(host, result, { showRecord: () => selection.showRecord(key) })
    const saveAndChoose = (click: MouseEvent): void => {
      recents.save(entry.text.trim(), entry.typed)
      recents.commit()
      choose(click)
    }
    return {
      key,
      result,
      href,
      content: guard([result, ...dependencies], () => resultRow(result, look)),
      choose: saveAndChoose,
    }
  })
  optionsByResults.set(found, { dependencies, options })
  return options
}

function link(
  host: Host,
  result: SearchResult,
  { afterwards, showRecord }: { afterwards?: () => unknown; showRecord?: () => void },
): Pick<Option, 'href' | 'choose'> {
  const url = followable(result.url)
  const href = url ? withBase(url, host.base) : undefined
  return {
    href,
    choose: click => {
      if (href && opensElsewhere(click)) return
      click.preventDefault()
      if (host.dispatchEvent(navigateEvent({ url, result }))) {
        if (href) location.assign(href)
        else if (showRecord && host.previewUnlinked) return showRecord()
      }
      host.hide()
      afterwards?.()
    },
  }
}
