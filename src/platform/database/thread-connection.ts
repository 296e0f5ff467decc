import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import type { Value } from './driver.js'

/** A connection on a thread of its own, for the statements that can take long: checkpoints and full-text queries. */
export class ThreadConnection {
  private readonly oneAtATime = pLimit(1)
  /** Runs a step once earlier reads have ended, and keeps later ones waiting until it ends. */
  readonly betweenReads = pLimit(1)
  reading = false
  private thread: Worker | undefined

  constructor(private readonly file: string) {}

  read(text: string, values: Value[]): Promise<unknown[]> {
    return this.betweenReads(() => {
      this.reading = true
      return this.all(text, values).finally(() => (this.reading = false))
    })
  }

  all(text: string, values: Value[] = []): Promise<unknown[]> {
    return this.oneAtATime(async () => {
      const script = new URL('./sqlite-thread.js', import.meta.url)
      this.thread ??= new Worker(script, { workerData: this.file, execArgv: [], env: {} })
      this.thread.postMessage({ text, values })
      // An error, such as a full disk, ends the thread.
      const [rows] = await once(this.thread, 'message').catch((error: unknown) => {
        this.thread = undefined
        throw error
      })
      return rows
    })
  }

  close(): Promise<unknown> {
    return this.oneAtATime(() => {
      this.thread?.postMessage(null)
      return this.thread && once(this.thread, 'exit')
    })
  }
}
