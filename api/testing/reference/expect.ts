// Holds the API's answers against the reference.
import { expect } from 'vitest'
import { QueryParser } from '../../text/query.ts'
import { isNear } from './corrections.ts'
import { literal } from './literal.ts'
import { isCloseCall, ranked } from './ranked.ts'
import { lower, partsOf } from './rows.ts'
import { findsMessage, smart } from './smart.ts'
import { hasWords, heldTo } from './words.ts'

const idsOf = list => list.map(({ id }) => id)
const labelsOf = list => list.map(({ id, matchedBy }) => `${matchedBy} ${id}`)

/** For an API whose language is English, and which has these `synonyms`. */
export function referenceFor(synonyms = []) {
  const parser = new QueryParser(['english'], synonyms)
  return {
    /** `visible` has, for each category to search, the rows that the caller may see. Gives the answer. */
    async expectSearch(api, visible, request, access) {
      const { q, match, limit, offset = 0, after } = request
      const categories = Object.keys(visible)
      const answer = await api.search.search({ ...request, categories: categories.join() }, access && { access })
      const query = await parser.parse(q)
      const isInTime = row => after === undefined || (row.at !== null && row.at >= after.getTime())
      const find = {
        literal: rows => literal(rows, q),
        smart: rows => smart(rows, query),
        ranked: rows => ranked(rows, query),
      }[match]
      const about = `${JSON.stringify(request)} as ${JSON.stringify(access ?? 'anyone')}`
      expect([answer.degraded, answer.incomplete], about).toEqual([[], undefined])

      for (const category of categories) {
        const all = find(visible[category]).filter(isInTime)
        const page = all.slice(offset, offset + limit)
        const results = answer.results[category]
        const message = `${category} for ${about}`
        // Corrections can only add to what there is.
        if (match !== 'smart' || all.length > offset + limit)
          expect(answer.more.includes(category), message).toBe(all.length > offset + limit)

        if (match === 'literal') expect(idsOf(results), message).toEqual(idsOf(page))
        else if (match === 'ranked') expectRanked(results, page, all, message)
        else {
          const isGuess = ({ matchedBy }) => matchedBy === 'typo' || matchedBy === 'ranked'
          const guesses = results.slice(page.length).filter(isGuess)
          expect(labelsOf(results), message).toEqual(labelsOf([...page, ...guesses]))
          const matching = new Set(idsOf(all))
          const others = visible[category].filter(row => isInTime(row) && !matching.has(row.id))
          for (const { id, matchedBy } of guesses) {
            const isFair = row => (matchedBy === 'typo' ? answer.corrected && isNear(row, query) : all.length === 0)
            expect(
              others.some(row => row.id === id && isFair(row)),
              `${matchedBy} ${id} in ${message}`,
            ).toBe(true)
          }
        }
        expect(new Set(idsOf(results)).size, message).toBe(results.length)
      }

      if (answer.corrected) {
        const { words } = await parser.parse(answer.corrected)
        const isFound = row => isInTime(row) && hasWords(row.texts, words)
        expect(Object.values(visible).flat().some(isFound), `${answer.corrected} for ${about}`).toBe(true)
      }
      return answer
    },

    /** The totals of both routes, for `literal` or `smart`. Each message has a `session` and a `text`. Gives their number. */
    async expectTotals(api, messages, q, match) {
      const query = await parser.parse(q)
      const isFound = text => (match === 'literal' ? lower(text).includes(lower(q)) : findsMessage(text, query))
      const found = messages.filter(({ text }) => isFound(text))
      const [ofMessages, ofSessions] = await Promise.all([
        api.search.searchMessages(q, { match, limit: 3 }),
        api.search.searchSessions(q, { match, limit: 3 }),
      ])
      const about = `totals of ${match} ${JSON.stringify(q)}`
      expect([ofMessages.degraded, ofSessions.degraded], about).toEqual([[], []])
      const sessionCount = new Set(found.map(({ session }) => session)).size

      if (ofMessages.corrected === undefined) {
        expect([ofMessages.total, ofSessions.total], about).toEqual([found.length, sessionCount])
      } else {
        const hasStarts = ({ text }) => hasWords([lower(text), ...partsOf([text])], heldTo('start', query.words))
        const near = messages.filter(({ text }) => isFound(text) || isNear({ texts: [lower(text)] }, query))
        expect([match, found.some(hasStarts)], about).toEqual(['smart', false])
        expect(ofMessages.total, about).toBeGreaterThan(found.length)
        expect(ofMessages.total, about).toBeLessThanOrEqual(near.length)
        expect(ofSessions.total, about).toBeGreaterThanOrEqual(sessionCount)
      }
      return found.length
    },
  }
}

function expectRanked(results, page, all, message) {
  const settled = idsOf(results).map((id, at) => {
    const row = all.find(own => own.id === id)
    return row && page[at] && isCloseCall(row, page[at]) ? page[at].id : id
  })
  expect(settled, message).toEqual(idsOf(page))
}
