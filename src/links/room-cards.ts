import pTimeout from 'p-timeout'
import type { Platform } from '../platform/index.js'
import type { SourceTrial } from '../protocol/preview-sources.js'
import { type Cards, cutOffMs } from './cards.js'
import type { Images } from './images/index.js'
import type { Provider } from './provider.js'
import type { Sources } from './sources/registry.js'
import type { Sharing, Source } from './sources/source.js'
import { parseTarget, type Target, withHttpFallback } from './target.js'
import { type Card, toCard } from './to-card.js'
import type { Unfurler } from './unfurler.js'

const skipped: Card = { preview: null, status: 'skipped' }

type Ask = (target: Target, provider: Provider) => Promise<Card>

/** Chooses who answers for a link: one of the room's preview sources, or else the public web. */
export class RoomCards {
  private readonly web: Provider

  constructor(
    private readonly platform: Platform,
    private readonly parts: { cards: Cards; sources: Sources; images: Images; unfurler: Unfurler },
  ) {
    const { unfurler, images } = parts
    this.web = {
      scope: '',
      cacheKey: '',
      start: (url) => unfurler.start(url),
      imagePath: (urls) => images.pathOf(urls),
    }
  }

  /** Waits until the cut-off at most. With no `sharing`, no source is asked. */
  async inTime(typed: string, sharing: Sharing | undefined, useBreaker: boolean): Promise<Card> {
    const { cards } = this.parts
    const asking = this.ask(typed, sharing, (target, provider) => cards.soon(target, provider, useBreaker))
    const card = await pTimeout(asking, { milliseconds: cutOffMs, message: false })
    if (card && card.status !== 'pending') return card
    return { preview: null, status: this.platform.settings.latePreviews ? 'pending' : 'timeout' }
  }

  eventually(typed: string, sharing: Sharing, forceRefresh: boolean): Promise<Card> {
    return this.ask(typed, sharing, (target, provider) => this.parts.cards.whole(target, provider, forceRefresh))
  }

  /** Fetches a card past the cache, and tells how it went. */
  async trial(typed: Target, sharing: Sharing): Promise<SourceTrial> {
    const started = performance.now()
    const { source, target = typed } = (await this.parts.sources.find(sharing.roomId, typed)) ?? {}
    const provider = source ? this.providerOf(source, sharing) : this.web
    const outcome = await withHttpFallback(target, (url) => provider.start(url).outcome)
    return {
      sourceId: source?.row.id ?? null,
      ...toCard(outcome, provider.imagePath),
      ...(outcome.failure && { reason: outcome.failure.reason, detail: outcome.failure.message }),
      ...(source?.row.url === null && { headersSent: source.sendsHeadersTo(target.url) }),
      ms: Math.round(performance.now() - started),
    }
  }

  private async ask(typed: string, sharing: Sharing | undefined, ask: Ask): Promise<Card> {
    const { sources } = this.parts
    const target = parseTarget(typed)
    if (!target) return skipped
    const found = sharing && (await sources.find(sharing.roomId, target))
    if (!found) return ask(target, this.web)
    const card = await ask(found.target, this.providerOf(found.source, sharing))
    // The source may have been changed or deleted while it was answering.
    if (!(await sources.isCurrent(found.source))) return this.ask(typed, sharing, ask)
    return card.preview ? { ...card, sourceId: found.source.row.id } : card
  }

  private providerOf(source: Source, sharing: Sharing): Provider {
    const { id, version, url } = source.row
    const scope = `${id}.${version} `
    return {
      scope,
      // A callback is told the room and the sender, and may answer each differently.
      cacheKey: url ? `${scope}${sharing.roomId} ${sharing.senderId} ` : scope,
      start: (link) => source.start(link, sharing),
      imagePath: (urls) => this.parts.images.pathOf(urls, { sourceId: id, roomId: sharing.roomId }),
    }
  }
}
