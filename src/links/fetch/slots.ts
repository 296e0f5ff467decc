import pLimit, { type LimitFunction } from 'p-limit'
import { NoCard } from '../no-card.js'

const maxWaitingPerHost = 1_000
const maxWaiting = 10_000

/** Bounds the requests in flight, overall and to each host. */
export class Slots {
  private readonly overall: LimitFunction
  private readonly hosts = new Map<string, { limit: LimitFunction; users: number }>()
  private users = 0

  constructor(
    total: number,
    private readonly perHost: number,
  ) {
    this.overall = pLimit(total)
  }

  /** The host's slot comes first, so that one slow host's queue holds none of the shared slots. */
  async run<T>(host: string, request: () => Promise<T>): Promise<T> {
    const entry = this.hosts.get(host) ?? { limit: pLimit(this.perHost), users: 0 }
    if (entry.users >= this.perHost + maxWaitingPerHost || this.users >= this.overall.concurrency + maxWaiting) {
      throw new NoCard('busy', 'too many fetches are waiting')
    }
    this.hosts.set(host, entry)
    entry.users++
    this.users++
    try {
      return await entry.limit(() => this.overall(request))
    } finally {
      this.users--
      if (--entry.users === 0) this.hosts.delete(host)
    }
  }
}
