import { setTimeout as sleep } from 'node:timers/promises'
import type Sqlite from 'better-sqlite3'
import type { ThreadConnection } from './thread-connection.js'

/** Fewer checkpoints copy each hot page fewer times. */
const framesPerCheckpoint = 10_000
/** After the first part of a checkpoint, reads leave the thread free for this long, for a write to finish it. */
const freeMs = 50

/**
 * Keeps the WAL short without holding the event loop. A thread copies most of it while writes go on. SQLite starts the
 * WAL again only once all of it is copied, so the next write then waits while the thread copies the rest.
 */
export class Checkpoints {
  private readonly status: Sqlite.Statement<[], { log: number }>
  /** The WAL's length when the last checkpoint began. */
  private mark = 0
  /** Whether `finish` has work. */
  private due = false

  constructor(
    writer: Sqlite.Database,
    private readonly thread: ThreadConnection,
  ) {
    this.status = writer.prepare('pragma wal_checkpoint(NOOP)')
  }

  afterCommit(): void {
    const frames = this.status.get()?.log ?? 0
    if (frames < this.mark) this.mark = 0
    if (frames - this.mark < framesPerCheckpoint) return
    this.mark = frames
    void this.thread.betweenReads(() => this.start().then(() => sleep(freeMs)))
  }

  /** Whether to call `finish` now. Writes never wait for a read, which can take any time. */
  get ready(): boolean {
    return this.due && !this.thread.reading
  }

  async start(): Promise<void> {
    await this.run('PASSIVE')
    this.due = true
  }

  /** Call it between transactions. Resolves to false where a reader, such as a backup, was in the way. */
  finish(truncate: boolean): Promise<boolean> {
    this.due = false
    return this.run(truncate ? 'TRUNCATE' : 'PASSIVE')
  }

  private async run(mode: string): Promise<boolean> {
    // After an error the WAL still holds everything, and the next checkpoint tries again.
    const [result] = (await this.thread.all(`pragma wal_checkpoint(${mode})`).catch(() => [])) as { busy: number }[]
    return result?.busy === 0
  }
}
