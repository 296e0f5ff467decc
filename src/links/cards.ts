import { LRUCache } from 'lru-cache'
import pTimeout from 'p-timeout'
import { Counter } from 'prom-client'
import type { Platform } from '../platform/index.js'
import { limits } from '../protocol/limits.js'
import { Breaker } from './breaker.js'
import type { OutcomeLog } from './outcomes.js'
import type { Provider } from './provider.js'
import { parseTarget, type Target, withHttpFallback } from './target.js'
import { type Card, toCard } from './to-card.js'
import type { Outcome } from './unfurl.js'

/** `whole` is there while the page of a partial card is still arriving. */
type Entry = Outcome & { whole?: Promise<Outcome> }

interface Request {
  url: URL
  provider: Provider
}

// A little under the limit, which the write and the answer must also fit in.
export const cutOffMs = limits.cardWaitMs - 50
// Shortly before a send stops waiting, a card is made from what has arrived.
const partialAtMs = limits.cardWaitMs - 250
const lifetimeMs = { card: 30 * 60_000, partial: 5 * 60_000, failure: 30_000, least: 15_000 }
const cacheCharacters = 16 * 1024 * 1024

/** Gives links their cards: from the cache, from a fetch that is already running, or from a new one. */
export class Cards {
  private readonly cache = new LRUCache<string, Entry, Request>({
    maxSize: cacheCharacters,
    sizeCalculation: ({ fields }, key) => JSON.stringify(fields ?? {}).length + key.length + 500,
    ttl: lifetimeMs.card,
    ignoreFetchAbort: true,
    fetchMethod: async (key, _stale, { options, context }) => {
      const entry = await this.fetch(context)
      options.ttl = lifetimeOf(entry)
      void entry.whole?.then((whole) => this.cache.set(key, whole, { ttl: lifetimeOf(whole) }))
      return entry
    },
  })
  /** The partial cards lately given, each as its link's URL and its JSON. */
  private readonly partials = new LRUCache<string, true>({ max: 1_000, ttl: 60_000 })
  private readonly breaker = new Breaker()
  private readonly lookups: Counter<'source'>

  constructor(
    private readonly platform: Platform,
    private readonly log: OutcomeLog,
  ) {
    this.lookups = new Counter({
      name: 'linkroom_preview_lookups_total',
      help: 'Cards asked for, by where they came from: "cache", "shared" (a running fetch) or "fetch"',
      labelNames: ['source'],
      registers: [platform.metrics],
    })
  }

  /** The whole card, or a partial one near the cut-off. Where the host's breaker is open, a send (`useBreaker`) does not wait. */
  async soon(target: Target, provider: Provider, useBreaker: boolean): Promise<Card> {
    // Even then, the cache and the rules answer at once, and the fetch goes on as the breaker's trial.
    const isOpen = useBreaker && this.breaker.isOpen(provider.scope + target.url.host)
    const entry = this.entryOf(target, provider)
    const outcome = await (isOpen ? pTimeout(entry, { milliseconds: 1, message: false }) : entry)
    // A fetch that a stop cut short is left for the next start to settle.
    const cutShort = outcome?.failure?.reason === 'timeout' && this.platform.lifecycle.stopping.aborted
    if (!outcome || cutShort) return { preview: null, status: 'pending' }
    const card = toCard(outcome, provider.imagePath)
    if (outcome.whole && this.platform.settings.latePreviews) this.partials.set(partialKey(target, card.preview), true)
    return card
  }

  isPartial(typed: string, preview: Card['preview']): boolean {
    const target = this.partials.size > 0 && parseTarget(typed)
    return target ? this.partials.has(partialKey(target, preview)) : false
  }

  async whole(target: Target, provider: Provider, forceRefresh: boolean): Promise<Card> {
    const entry = await this.entryOf(target, provider, forceRefresh)
    return toCard(await (entry.whole ?? entry), provider.imagePath)
  }

  private entryOf(target: Target, provider: Provider, forceRefresh = false): Promise<Entry> {
    return withHttpFallback(target, (url) => {
      const status: LRUCache.Status<string, Entry, Request> = {}
      const context = { url, provider }
      const entry = this.cache.forceFetch(provider.cacheKey + url.href, { status, forceRefresh, context })
      this.lookups.inc({ source: status.fetch === 'hit' ? 'cache' : status.fetch === 'inflight' ? 'shared' : 'fetch' })
      return entry
    })
  }

  private async fetch({ url, provider }: Request): Promise<Entry> {
    const started = performance.now()
    const host = provider.scope + url.host
    const unfurling = provider.start(url)
    const whole = unfurling.outcome.then((outcome) => {
      const ms = performance.now() - started
      if (this.platform.lifecycle.stopping.aborted) return outcome
      const answered = !['skipped', 'busy'].includes(outcome.failure?.reason ?? '')
      if (ms < cutOffMs && answered) this.breaker.answeredInTime(host)
      this.log.record(url.host, outcome, ms)
      return outcome
    })
    if (await pTimeout(whole, { milliseconds: partialAtMs, message: false })) return whole
    const partial = unfurling.soFar?.()
    if (partial) return { ...partial, whole }
    // Counted before the send is answered, so that the next send finds it. An answer by the cut-off undoes it.
    this.breaker.missed(host, started)
    return whole
  }
}

/** Without the scheme, which is only a guess for a bare domain. */
function partialKey({ url }: Target, preview: Card['preview']): string {
  return url.href.slice(url.protocol.length) + JSON.stringify(preview)
}

/** How long an outcome is cached, in milliseconds. */
export function lifetimeOf(outcome: Outcome): number {
  if (outcome.failure?.reason === 'declined') return lifetimeMs.least
  if (outcome.failure) return outcome.failure.reason === 'busy' ? 1 : lifetimeMs.failure
  const longest = outcome.partial ? lifetimeMs.partial : lifetimeMs.card
  return Math.min(longest, Math.max(lifetimeMs.least, (outcome.maxAge ?? longest) * 1000))
}
