import pg from 'pg'
import { newId } from '../ids.js'
import type { Logger } from '../log.js'
import type { Channel } from './driver.js'

const reconnectMs = 1_000

/** LISTEN and NOTIFY. */
export class PostgresChannel implements Channel {
  private readonly self = newId()
  private client: pg.Client | undefined
  private timer: NodeJS.Timeout | undefined
  private sending: Promise<unknown> = Promise.resolve()
  private closed = false

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly pool: pg.Pool,
    private readonly log: Logger,
  ) {}

  // One at a time, so that news keeps its order. What is lost is made good by the others' resync.
  notify(text: string): void {
    this.sending = this.sending
      .then(() =>
        this.pool.query({ name: 'notify', text: "select pg_notify('linkroom', $1)", values: [this.self + text] }),
      )
      .catch(() => {})
  }

  async listen(onText: (text: string) => void, onReconnect: () => void): Promise<void> {
    const client = new pg.Client(this.config)
    this.client = client
    client.on('error', () => {})
    client.on('notification', ({ payload = '' }) => {
      if (!payload.startsWith(this.self)) onText(payload.slice(this.self.length))
    })
    client.once('end', () => {
      if (!this.closed) this.timer = setTimeout(() => this.listen(onText, onReconnect), reconnectMs)
    })
    try {
      await client.connect()
      await client.query('listen linkroom')
      onReconnect()
    } catch {
      this.log.debug('cannot listen for the other servers yet')
      await client.end()
    }
  }

  async close(): Promise<void> {
    this.closed = true
    clearTimeout(this.timer)
    await this.sending
    await this.client?.end()
  }
}
