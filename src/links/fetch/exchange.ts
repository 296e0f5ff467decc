import type { IncomingHttpHeaders } from 'node:http'
import type { Transform } from 'node:stream'
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib'
import type { Dispatcher } from 'undici'
import { NoCard } from '../no-card.js'

export interface Head {
  url: URL
  status: number
  headers: IncomingHttpHeaders
}

/** Takes a body as it arrives, decompressed. */
export interface BodyReader {
  maxBytes: number
  /** Returns true once it has read enough. */
  write(chunk: Buffer): boolean
}

/** Looks at a response, and returns a reader if its body is wanted. */
export type OnHead = (head: Head) => BodyReader | undefined

/** The first value of a header. */
export function header({ headers }: Head, name: string): string | undefined {
  const value = headers[name]
  return Array.isArray(value) ? value[0] : value
}

const unwanted = new Error('The rest of the response is not needed')
// Letting the last of a short response arrive costs less than a new connection would.
const drain = { pageBytes: 256 * 1024, otherBytes: 32 * 1024, ms: 25 }
const zlibOptions = { chunkSize: 64 * 1024, finishFlush: constants.Z_SYNC_FLUSH }

/** One GET, read no further than its reader wants. It is an undici handler because a stream costs more per response. */
export class Exchange implements Dispatcher.DispatchHandler {
  private finish: (error: unknown) => void = () => {}
  private controller: Dispatcher.DispatchController | undefined
  private reader: BodyReader | undefined
  private encoding = ''
  private inflater: Transform | undefined
  private received = 0
  private decoded = 0
  private length = Number.NaN
  private cutOff: NodeJS.Timeout | undefined
  private drainLeft = 0
  private settled = false
  private ended = false

  constructor(
    private readonly url: URL,
    private readonly onHead: OnHead,
  ) {}

  /** Resolves when the body ends, the reader has enough or `maxBytes` is reached. */
  run(dispatcher: Dispatcher, headers: Record<string, string>, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const abort = (): void => this.settle(signal.reason)
      signal.addEventListener('abort', abort)
      this.finish = (error) => {
        signal.removeEventListener('abort', abort)
        if (error) reject(error)
        else resolve()
      }
      const { origin, pathname, search } = this.url
      dispatcher.dispatch({ origin, path: pathname + search, method: 'GET', headers }, this)
    })
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller
    if (this.settled) controller.abort(unwanted)
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200 || this.settled) return
    const head = { url: this.url, status, headers }
    this.length = Number(header(head, 'content-length'))
    this.encoding = header(head, 'content-encoding')?.trim().toLowerCase() ?? ''
    this.guarded(() => {
      this.reader = this.onHead(head)
      if (!this.reader) this.settle()
    })
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.settled || !this.reader) {
      this.drainLeft -= chunk.length
      if (this.drainLeft < 0) controller.abort(unwanted)
      return
    }
    if (chunk.length === 0) return
    if (this.received === 0) this.startInflater(chunk)
    this.received += chunk.length
    if (!this.inflater) this.deliver(chunk)
    else if (!this.inflater.writableEnded) {
      this.inflater.write(chunk)
      if (this.received > this.reader.maxBytes) this.inflater.end()
    }
  }

  onResponseEnd(): void {
    this.ended = true
    clearTimeout(this.cutOff)
    if (this.inflater) this.inflater.end()
    else this.settle()
  }

  onResponseError(_: unknown, error: Error): void {
    this.ended = true
    // What arrived before the connection broke is still worth decompressing.
    if (this.inflater) this.inflater.end()
    else this.settle(error)
  }

  private startInflater(first: Buffer): void {
    // Some servers send "deflate" without the zlib header that it should have.
    if (this.encoding === 'deflate' && ((first[0] as number) & 0x0f) !== 8)
      this.inflater = createInflateRaw(zlibOptions)
    else if (/^((x-)?gzip|deflate)$/.test(this.encoding)) this.inflater = createUnzip(zlibOptions)
    else if (this.encoding === 'br') {
      this.inflater = createBrotliDecompress({ ...zlibOptions, finishFlush: constants.BROTLI_OPERATION_FLUSH })
    } else if (/^(zstd|compress)$/.test(this.encoding)) {
      this.settle(new NoCard('unreadable', `the body is compressed with ${this.encoding}, which was not asked for`))
    }
    this.inflater
      ?.on('data', (chunk: Buffer) => this.deliver(chunk))
      .on('end', () => this.settle())
      .on('error', (error) => this.settle(error))
  }

  private deliver(chunk: Buffer): void {
    const { reader } = this
    if (this.settled || !reader) return
    const part = chunk.subarray(0, reader.maxBytes - this.decoded)
    this.decoded += part.length
    this.guarded(() => {
      if (reader.write(part) || this.decoded === reader.maxBytes) this.settle()
    })
  }

  private guarded(step: () => void): void {
    try {
      step()
    } catch (error) {
      this.settle(error)
    }
  }

  private settle(error?: unknown): void {
    if (this.settled) return
    this.settled = true
    this.inflater?.destroy()
    this.finish(error)
    if (this.ended) return
    this.drainLeft = this.reader && !error ? drain.pageBytes : drain.otherBytes
    if (this.length - this.received > this.drainLeft) this.drainLeft = 0
    this.cutOff = setTimeout(() => this.ended || this.controller?.abort(unwanted), drain.ms).unref()
  }
}
