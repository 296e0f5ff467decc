import { LRUCache } from 'lru-cache'
import pTimeout from 'p-timeout'
import { Counter } from 'prom-client'
import type { Platform } from '../platform/index.js'
import { limits } from '../protocol/limits.js'
import type { Link } from '../protocol/links.js'
import { Breaker } from './breaker.js'
import type { Fetcher } from './fetch/index.js'
import type { Images } from './images/index.js'
import type { OutcomeLog } from './outcomes.js'
import { parseTarget, type Target, withHttpFallback } from './target.js'
import { type Outcome, Unfurling } from './unfurl.js'

export type Card = Pick<Link, 'preview' | 'status'>

// A little under the limit, which the write and the answer must also fit in.
const cutOffMs = limits.cardWaitMs - 50
const lifetimeMs = { card: 30 * 60_000, partial: 5 * 60_000, failure: 30_000 }
const cacheCharacters = 16 * 1024 * 1024

/** Gives links their cards: from the cache, from a fetch that is already running, or from a new one. */
export class Cards {
  private readonly cache = new LRUCache<string, Outcome>({ maxSize: cacheCharacters, sizeCalculation: sizeOf })
  private readonly running = new Map<string, { unfurling: Unfurling; outcome: Promise<Outcome> }>()
  private readonly breaker = new Breaker()
  private readonly lookups: Counter<'source'>

  constructor(
    private readonly platform: Platform,
    private readonly fetcher: Fetcher,
    private readonly images: Images,
    private readonly log: OutcomeLog,
    private readonly lateCards: boolean,
  ) {
    this.lookups = new Counter({
      name: 'linkroom_preview_lookups_total',
      help: 'Cards asked for, by where they came from: "cache", "shared" (a running fetch) or "fetch"',
      labelNames: ['source'],
      registers: [platform.metrics],
    })
    platform.lifecycle.stopping.addEventListener('abort', () => {
      for (const { unfurling } of this.running.values()) unfurling.stop()
    })
  }

  /** Waits until the cut-off at most. Where the host's breaker is open, a send (`heedBreaker`) does not wait at all. */
  async inTime(typed: string, heedBreaker: boolean): Promise<Card> {
    const target = parseTarget(typed)
    if (!target) return { preview: null, status: 'skipped' }
    const work = this.outcomeOf(target)
    // Even then, the cache and the rules answer at once, and the fetch goes on as the breaker's trial.
    const milliseconds = heedBreaker && this.breaker.isOpen(target.url.host) ? 1 : cutOffMs
    const outcome = await pTimeout(work, { milliseconds, message: false })
    // A fetch that a stop cut short is left for the next start to settle.
    const cutShort = outcome?.failure?.reason === 'timeout' && this.platform.lifecycle.stopping.aborted
    return outcome && !cutShort
      ? this.toCard(outcome)
      : { preview: null, status: this.lateCards ? 'pending' : 'timeout' }
  }

  async eventually(typed: string): Promise<Card> {
    const target = parseTarget(typed)
    return target ? this.toCard(await this.outcomeOf(target)) : { preview: null, status: 'skipped' }
  }

  private outcomeOf(target: Target): Promise<Outcome> {
    return withHttpFallback(target, async (url) => {
      const cached = this.cache.get(url.href)
      const shared = this.running.get(url.href)?.outcome
      this.lookups.inc({ source: cached ? 'cache' : shared ? 'shared' : 'fetch' })
      return cached ?? shared ?? this.fetch(url)
    })
  }

  private fetch(url: URL): Promise<Outcome> {
    const { stopping } = this.platform.lifecycle
    const started = performance.now()
    const unfurling = new Unfurling(url, this.fetcher)
    if (stopping.aborted) unfurling.stop()
    const miss = setTimeout(() => this.breaker.missed(url.host, started), cutOffMs - 1)
    const outcome = unfurling.outcome.then((result) => {
      const ms = performance.now() - started
      clearTimeout(miss)
      this.running.delete(url.href)
      if (stopping.aborted) return result
      const reason = result.failure?.reason
      if (ms < cutOffMs && unfurling.visit.trail.length > 0 && reason !== 'busy') this.breaker.answeredInTime(url.host)
      const ttl = result.failure ? lifetimeMs.failure : result.partial ? lifetimeMs.partial : lifetimeMs.card
      if (reason !== 'busy') this.cache.set(url.href, result, { ttl })
      this.log.record(url.host, result, ms)
      return result
    })
    this.running.set(url.href, { unfurling, outcome })
    return outcome
  }

  private toCard({ fields, failure }: Outcome): Card {
    if (failure) {
      const byRule = failure.reason === 'skipped' || failure.reason === 'refused'
      return { preview: null, status: byRule ? 'skipped' : failure.reason === 'timeout' ? 'timeout' : 'unavailable' }
    }
    const preview = {
      title: fields.title?.value as string,
      description: fields.description?.value ?? null,
      siteName: fields.siteName?.value ?? null,
      image: fields.image ? this.images.pathOf(fields.image.value) : null,
    }
    return { preview, status: 'ready' }
  }
}

function sizeOf({ fields }: Outcome, url: string): number {
  return Object.values(fields ?? {}).reduce((sum, field) => sum + (field?.value.length ?? 0), url.length + 500)
}
