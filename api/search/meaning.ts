// `semantic` and `hybrid`: the rows whose passages are nearest to the query.
import type { MatchMode } from '../contract/answers.ts'
import type { Call } from '../core/call.ts'
import { Refusal, SourceError, ValidationError } from '../core/errors.ts'
import { type Embedder, EmbeddingError, type Near, type NearQuery } from '../core/meaning.ts'
import { comparePositions } from '../core/order.ts'
import type { Candidate, Source, Table } from '../core/source.ts'
import { FIT } from '../text/fit.ts'
import { inLanguage } from '../text/match.ts'
import { allWords, narrowedTo, type ParsedQuery } from '../text/query.ts'
import { isUnwanted } from './ranked.ts'
import type { Need, Run } from './run.ts'
import type { Step, StepOptions } from './steps.ts'

/** Until which share of the deadline a search waits for its query's vector. With text matches at hand, it gives up sooner. */
const QUERY_SHARE: Record<Need, number> = { required: 0.75, optional: 0.5 }
/** And for the vectors of rows that have just changed. */
const NEW_ROWS_SHARE = 0.5

/** Undefined if the mode goes by text alone. */
export function meaningFor(run: Run, match: MatchMode, text: string): Meaning | undefined {
  if (match !== 'semantic' && match !== 'hybrid') return undefined
  const { embedder } = run.context
  if (!embedder) throw new ValidationError('match must be literal, smart or ranked: search by meaning is not set up')
  if (text === '') return undefined
  if (run.sources.some(source => source.semantic))
    return new Meaning(run, embedder, text, match === 'semantic' ? 'required' : 'optional')
  if (match === 'hybrid') return undefined
  throw new ValidationError('None of the sources that this search covers is set up for search by meaning')
}

/** One query's meaning. Its vector is asked for at once, so that the text is searched meanwhile. */
export class Meaning {
  readonly sources: Source[]
  readonly #vector: Promise<number[] | undefined>
  readonly #caughtUp = new Map<Table, Promise<boolean>>()
  #failure: unknown

  /** If it is `optional`, it goes with text matches. */
  constructor(
    private readonly run: Run,
    private readonly embedder: Embedder,
    private readonly text: string,
    readonly need: Need,
  ) {
    this.sources = run.sources.filter(source => source.semantic)
    this.#vector = embedder
      .embedQuery(text, this.#msUntil(QUERY_SHARE[need]), run.context.signal)
      .catch((error: unknown) => void (this.#failure = error))
  }

  /** As `Vectors.nearest`. What is the embeddings server's fault is not the source's, and is left to `finish`. */
  async nearest(
    table: Table,
    query: Omit<NearQuery, 'vector' | 'minSimilarity'>,
    count: number,
    call: Call,
  ): Promise<Near[]> {
    const { vectors, tracking } = table
    if (!vectors) {
      const why =
        tracking && 'obstacle' in tracking ? tracking.obstacle : 'it is not ready; "butler-search doctor" says more'
      throw new SourceError('missing', `search by meaning needs the table's index, and ${why}`)
    }
    try {
      const caughtUp = this.#caughtUp.get(table) ?? vectors.catchUp(this.#msUntil(NEW_ROWS_SHARE))
      this.#caughtUp.set(table, caughtUp)
      const [vector, isWhole] = await Promise.all([this.#vector, caughtUp])
      if (!isWhole) this.run.noteIncomplete()
      return vector
        ? await vectors.nearest({ ...query, vector, minSimilarity: this.embedder.minSimilarity }, count, call)
        : []
    } catch (error) {
      if (!(error instanceof EmbeddingError)) throw error
      this.#failure ??= error
      return []
    }
  }

  /** Says what has failed: by an error, or beside text matches by `incomplete`. */
  async finish(): Promise<void> {
    await this.#vector
    const failure = this.#failure
    if (failure === undefined) return
    if (!(failure instanceof EmbeddingError)) throw failure
    this.embedder.forgetQuery(this.text)
    this.run.context.logger.warn({ cause: failure.message }, 'A search by meaning failed')
    if (this.need === 'required') throw new Refusal('UNAVAILABLE', failure.message)
    this.run.noteIncomplete()
  }

  /** A row's rank is its similarity, negated. */
  step(query: ParsedQuery, { from }: StepOptions = {}): Step {
    const leavesOut = this.need === 'optional' && query.without.length > 0
    const shared = allWords({ words: narrowedTo('whole', query.telling), without: [] })
    return {
      matchedBy: 'semantic',
      candidates: (table, filters) => {
        const offered = new Set<string>()
        let asked = 0
        return {
          next: async (count, call) => {
            asked = Math.max(asked + count, 2 * asked)
            const all = (await this.nearest(table, filters, asked, call))
              .map(near => candidateOf(near, !leavesOut))
              .sort(comparePositions)
            const isNew = ({ id, rank }: Candidate): boolean => rank >= (from?.rank ?? rank) && !offered.has(id)
            const candidates = all.filter(isNew)
            for (const { id } of candidates) offered.add(id)
            return { candidates, rest: all.length < asked ? undefined : all.at(-1) }
          },
        }
      },
      rankOf: (document, table, offered) => (leavesOut && isUnwanted(query, document, table) ? undefined : offered),
      matchIn: (_, { language }) => inLanguage(shared, language),
      // After the rows that have the query's words, and before those that have them only inside others.
      fitOf: (_, __, rank) => FIT.insideTitleWords + rank,
    }
  }

  #msUntil(share: number): number {
    const { startedAt, timeoutMs } = this.run.context
    return startedAt + share * timeoutMs - performance.now()
  }
}

function candidateOf({ entry: { id, sortId, time }, similarity, digest }: Near, isCertain: boolean): Candidate {
  return { id, sortId, time, rank: -similarity, isCertain, digest }
}
