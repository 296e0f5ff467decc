import type { Socket } from 'node:net'
import type { WebSocket } from 'ws'
import type { Actor } from '../platform/actor.js'
import { closeCode } from '../protocol/errors.js'
import type { ServerItem } from '../protocol/socket.js'
import { byteLength, toFrames } from './frames.js'
import type { Subscription } from './subscription.js'

/** Past this, events are no longer pushed: the socket takes them from the log as it drains. */
export const congestedBytes = 1024 * 1024
/** Answers and notices cannot wait in the log, so a congested socket that is owed this much of them is closed. */
const maxOwedBytes = 16 * 1024 * 1024

const asText = { binary: false }

let waitingToFlush: Connection[] = []

/** One client's socket: who it is, and what waits to be written to it. */
export class Connection {
  actor: Actor | undefined
  byCookie = false
  readonly subscriptions = new Map<string, Subscription>()
  /** Commands taken and not yet answered. */
  inFlight = 0
  /** Commands that wait for an earlier `auth` or `subscribe`. */
  held: unknown[] | undefined
  /** The last `run` of commands to have been told to try again later. */
  brokenRun: { run: unknown; error: unknown } | undefined
  /** Whether anything has come from it since the last heartbeat. */
  heard = true
  /** Closes it when it has not authenticated in time, or its credential lapses. */
  deadline: NodeJS.Timeout | undefined
  private unsent: ServerItem[] = []
  private owedBytes = 0

  constructor(
    readonly ws: WebSocket,
    private readonly socket: Socket,
  ) {}

  get open(): boolean {
    return this.ws.readyState === this.ws.OPEN
  }

  get congested(): boolean {
    return this.socket.writableLength > congestedBytes
  }

  /** Items pushed in one turn of the event loop leave as one frame. */
  push(item: ServerItem): void {
    if (this.unsent.push(item) === 1 && waitingToFlush.push(this) === 1) process.nextTick(flushAll)
  }

  /** Writes ready-made frames, after any pushed items and in the same system call. */
  write(frames: readonly Buffer[]): void {
    if (this.unsent.length === 0 && frames.length === 1) {
      this.send(frames[0] as Buffer)
      return
    }
    const own = toFrames(this.unsent)
    this.unsent = []
    this.owedBytes = this.congested ? this.owedBytes + byteLength(own) : 0
    if (this.owedBytes > maxOwedBytes) this.closeAsSlow()
    this.socket.cork()
    for (const frame of own) this.send(frame)
    for (const frame of frames) this.send(frame)
    this.socket.uncork()
  }

  /** Resolves once the client has read what was written, or is gone. One that stalls for `patienceMs` is closed. */
  async drained(patienceMs: number): Promise<void> {
    const { socket } = this
    if (!socket.writableNeedDrain || socket.destroyed) return
    await new Promise<void>((resolve) => {
      const done = (): void => {
        clearTimeout(timer)
        socket.off('drain', done).off('close', done)
        resolve()
      }
      const timer = setTimeout(() => {
        this.closeAsSlow()
        done()
      }, patienceMs)
      socket.setMaxListeners(0).on('drain', done).on('close', done)
    })
  }

  close(code: number, reason: string): void {
    this.write([])
    this.ws.close(code, reason)
    // A paused socket would never read the client's answering close frame.
    this.ws.resume()
  }

  private send(frame: Buffer): void {
    if (this.open) this.ws.send(frame, asText)
  }

  closeAsSlow(): void {
    this.ws.close(closeCode.slowReader, 'Reading too slowly. Reconnect and resume.')
  }
}

function flushAll(): void {
  const connections = waitingToFlush
  waitingToFlush = []
  for (const connection of connections) connection.write([])
}
