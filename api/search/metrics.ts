import { Counter, Gauge, Histogram, Registry } from 'prom-client'

const buckets = [0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10]
const BY_SOURCE = ['butler', 'category'] as const

/** One search object's figures, for Prometheus. No label holds a query or stored text. */
export class Metrics {
  readonly registry = new Registry()
  readonly searchSeconds = new Histogram({
    ...this.#named('duration_seconds', 'Requests, from start to end'),
    labelNames: ['door'],
    buckets,
  })
  readonly empty = new Counter({ ...this.#named('empty_total', 'Searches that found nothing'), labelNames: ['door'] })
  readonly busy = new Counter(this.#named('busy_total', 'Requests refused because too many were in flight'))
  readonly inFlight = new Gauge(this.#named('in_flight', 'Requests that are being answered'))
  readonly sourceSeconds = new Histogram({
    ...this.#named('source_duration_seconds', "One source's part in a search"),
    labelNames: BY_SOURCE,
    buckets,
  })

  readonly failures = new Counter({
    ...this.#named('source_failures_total', 'Searches to which a source gave no answer'),
    labelNames: [...BY_SOURCE, 'reason'],
  })

  readonly cacheHits = new Counter({
    ...this.#named('cache_hits_total', 'Tables whose store did not have to be asked for changes'),
    labelNames: BY_SOURCE,
  })
  readonly cacheMisses = new Counter({
    ...this.#named('cache_misses_total', 'Tables whose store was asked for changes'),
    labelNames: BY_SOURCE,
  })
  readonly memory = new Gauge({
    ...this.#named('resident_memory_bytes', 'The memory of the process'),
    collect() {
      this.set(process.memoryUsage.rss())
    },
  })

  #named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `butler_search_${name}`, help, registers: [this.registry] }
  }
}
