// `semantic` and `hybrid`: the rows whose passages are nearest to the query.
import type { MatchMode } from '../contract/answers.ts'
import type { Call } from '../core/call.ts'
import { Refusal, SourceError, ValidationError } from '../core/errors.ts'
import { type Embedder, EmbeddingError } from '../core/meaning.ts'
import type { Source } from '../core/source.ts'
import { bestByScore, Scores } from '../index/best-docs.ts'
import type { Nearness } from '../index/embeddings/nearest.ts'
import type { IndexView } from '../index/view.ts'
import { ROLES } from '../text/fields.ts'
import { inLanguage } from '../text/match.ts'
import { allWords, narrowedTo, type ParsedQuery } from '../text/query.ts'
import { FIT } from '../text/tiers.ts'
import { unwantedRules } from './ranked.ts'
import type { Need, Run } from './run.ts'
import type { Step } from './steps.ts'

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
  readonly #compared = new Map<IndexView, Promise<((parts?: number[]) => Promise<Nearness>) | undefined>>()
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

  /** How near each doc is, by its passages in these parts. */
  async nearness(source: Source, view: IndexView, call: Call, parts?: number[]): Promise<Nearness> {
    const compared = this.#compared.get(view) ?? this.#compare(source, view, call)
    this.#compared.set(view, compared)
    return (await (await compared)?.(parts)) ?? { scores: new Scores(view), digestOf: () => '' }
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
  step(query: ParsedQuery): Step {
    const rule = { words: [], fields: 0, unless: this.need === 'optional' ? unwantedRules(query, ROLES) : [] }
    const shared = allWords({ words: narrowedTo('whole', query.telling), without: [] })
    return {
      matchedBy: 'semantic',
      best: async (view, wanted, call, source) => {
        const { scores, digestOf } = await this.nearness(source, view, call)
        const best = await bestByScore(view, scores, rule, wanted, call)
        return best.map(found => ({ digest: digestOf(found.doc), ...found }))
      },
      matchIn: (_, { language }) => inLanguage(shared, language),
      // After the rows that have the query's words, even inside a title's, and before those that have them only inside others.
      fitOf: (_, __, rank) => FIT.insideRowWords + rank / 2,
    }
  }

  /** What is the embeddings server's fault is not the source's, and is left to `finish`. */
  async #compare(
    source: Source,
    view: IndexView,
    call: Call,
  ): Promise<((parts?: number[]) => Promise<Nearness>) | undefined> {
    const { table } = view
    const vectors = view.isShared && this.run.context.indexes.registry.embeddingsOf(source, table)
    if (!vectors) {
      const why =
        table.tracking.obstacle ?? table.tracking.restriction ?? 'it is not ready; "butler-search doctor" says more'
      throw new SourceError('missing', `search by meaning needs the table's shared index, and ${why}`)
    }
    try {
      const [vector, isComplete] = await Promise.all([this.#vector, vectors.catchUp(this.#msUntil(NEW_ROWS_SHARE))])
      if (!isComplete) this.run.noteIncomplete()
      return vector && (await vectors.compare(view, vector, call))
    } catch (error) {
      if (!(error instanceof EmbeddingError)) throw error
      this.#failure ??= error
      return undefined
    }
  }

  #msUntil(share: number): number {
    const { startedAt, timeoutMs } = this.run.context
    return startedAt + share * timeoutMs - performance.now()
  }
}
