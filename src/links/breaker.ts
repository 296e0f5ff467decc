import { LRUCache } from 'lru-cache'

const missesToOpen = 3

/** Remembers the hosts that keep missing the cut-off, so that sends stop waiting for them. */
export class Breaker {
  private readonly misses = new LRUCache<string, number>({ max: 10_000, ttl: 10 * 60_000 })

  isOpen(host: string): boolean {
    return (this.misses.get(host) ?? 0) >= missesToOpen
  }

  missed(host: string): void {
    this.misses.set(host, (this.misses.get(host) ?? 0) + 1)
  }

  answeredInTime(host: string): void {
    this.misses.delete(host)
  }
}
