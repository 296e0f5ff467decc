import { LRUCache } from 'lru-cache'

const missesToOpen = 3

/** Remembers the hosts that keep missing the cut-off, so that sends stop waiting for them. */
export class Breaker {
  private readonly misses = new LRUCache<string, number>({ max: 10_000, ttl: 10 * 60_000 })
  private readonly answered = new LRUCache<string, number>({ max: 10_000 })

  isOpen(host: string): boolean {
    return (this.misses.get(host) ?? 0) >= missesToOpen
  }

  /** A host that has answered another link since this fetch `started` has one slow page, and is not slow itself. */
  missed(host: string, started: number): void {
    if ((this.answered.get(host) ?? 0) > started) return
    this.misses.set(host, (this.misses.get(host) ?? 0) + 1)
  }

  answeredInTime(host: string): void {
    this.misses.delete(host)
    this.answered.set(host, performance.now())
  }
}
