import { splitBySize } from './batches.js'
import type { Channel } from './database/driver.js'
import type { Lifecycle } from './lifecycle.js'
import type { Logger } from './log.js'

/** A kind of notification, and the type of what it carries: plain JSON, under 7 KB. */
export interface Topic<T> {
  name: string
  payload?: T
}

export const topic = <T>(name: string): Topic<T> => ({ name })

const resyncMs = 5_000
const maxNotificationBytes = 7_900

/**
 * Tells this server's features, and those of the other servers on the same database, that something has changed.
 * Notifications between servers can be lost, so whatever depends on them also listens to `onResync` and reads the database.
 */
export class Bus {
  private readonly listeners = new Map<string, ((payload: never) => unknown)[]>()
  private outgoing: string[] = []

  constructor(
    private readonly channel: Channel | undefined,
    private readonly lifecycle: Lifecycle,
    private readonly log: Logger,
  ) {
    if (!channel) return
    lifecycle.onStart(() =>
      channel.listen(
        (text) => this.receive(text),
        () => this.deliver('resync', undefined),
      ),
    )
    lifecycle.every(resyncMs, 'resync', () => this.deliver('resync', undefined))
  }

  /** Whether there can be other servers. */
  get shared(): boolean {
    return this.channel !== undefined
  }

  on<T>(topic: Topic<T>, listener: (payload: T) => unknown): void {
    this.listeners.set(topic.name, [...(this.listeners.get(topic.name) ?? []), listener])
  }

  /** Runs every few seconds, and after a reconnection, where there can be other servers. */
  onResync(listener: () => unknown): void {
    // On a slow database, runs would otherwise pile up and slow it further.
    let running = false
    this.on(topic<undefined>('resync'), async () => {
      if (running) return
      running = true
      try {
        await listener()
      } finally {
        running = false
      }
    })
  }

  /** Tells every server, this one at once. A notification of a write belongs in `tx.afterCommit`. */
  publish<T>(topic: Topic<T>, payload: T): void {
    this.deliver(topic.name, payload)
    this.tellOthers(topic, payload)
  }

  tellOthers<T>(topic: Topic<T>, payload: T): void {
    if (!this.channel) return
    const item = JSON.stringify([topic.name, payload])
    // PostgreSQL would refuse it, and the notifications that travel with it.
    if (Buffer.byteLength(item) > maxNotificationBytes) this.log.error(`${topic.name} is too large for other servers`)
    else if (this.outgoing.push(item) === 1) setImmediate(() => this.flush())
  }

  private receive(text: string): void {
    try {
      for (const [name, payload] of JSON.parse(text) as [string, unknown][]) this.deliver(name, payload)
    } catch {
      this.log.warn('ignored a notification that no linkroom server sent')
    }
  }

  private flush(): void {
    const items = this.outgoing.splice(0).map((json) => ({ json, size: Buffer.byteLength(json) + 1 }))
    for (const batch of splitBySize(items, maxNotificationBytes))
      this.channel?.notify(`[${batch.map(({ json }) => json)}]`)
  }

  private deliver(name: string, payload: unknown): void {
    for (const listener of this.listeners.get(name) ?? []) {
      try {
        const result = listener(payload as never)
        if (result instanceof Promise) this.lifecycle.background(name, result)
      } catch (error) {
        this.log.error({ err: error }, `${name} failed`)
      }
    }
  }
}
