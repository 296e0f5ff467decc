import { WebSocket } from '#websocket'
import { limits } from '../protocol/limits.js'
import type { CommandOf, CommandType, ServerItem } from '../protocol/socket.js'
import { type ErrorFields, LinkroomError } from './error.js'

export type Fields<T extends CommandType> = Omit<CommandOf<T>, 'type' | 'id'>

/** Called once, in step with the stream: an ack is handled before the events that follow it in its frame. */
export type Answered<Ack> = (error: ErrorFields | undefined, ack: Ack) => void

export interface WireEvents {
  open(): void
  /** An event or a notice. */
  item(item: ServerItem): void
  /** Not called after `end`. `code` is the close code, if the server gave one. */
  lost(error: ErrorFields, code?: number): void
}

/** In UTF-16 units. Far below the server's limit, so that on a slow link answers keep coming while a burst leaves. */
const frameLength = 64 * 1024
const envelopeBytes = 64

/** A command as JSON, with no `id` yet. */
export function encode<T extends CommandType>(type: T, fields: Fields<T>): string {
  const json = JSON.stringify({ ...fields, type, id: undefined })
  const room = limits.bodyBytes - envelopeBytes
  // The server would close the socket on it, at every resend.
  if (json.length * 3 > room && new TextEncoder().encode(json).length > room) {
    throw new LinkroomError({ code: 'too_large', message: `A command can be ${limits.bodyBytes} bytes at most.` })
  }
  return json
}

/** One WebSocket: it packs commands into frames, matches answers to them, and notices when the server falls silent. */
export class Wire {
  readonly #socket: WebSocket
  readonly #events: WireEvents
  readonly #unanswered = new Map<unknown, Answered<never>>()
  readonly #heartbeat: ReturnType<typeof setInterval>
  #lastId = 0
  #frame: string[] = []
  #frameLength = 0
  #silentBeats = 1
  #ended = false

  constructor(url: string, heartbeatMs: number, events: WireEvents) {
    const socket = new WebSocket(url)
    this.#socket = socket
    this.#events = events
    let detail = ''
    socket.onopen = () => events.open()
    socket.onmessage = ({ data }) => this.#receive(data)
    socket.onerror = (event) => {
      detail = (event as ErrorEvent).message
    }
    socket.onclose = ({ code, reason }) => this.#lose(reason || detail || `close code ${code}`, code)
    // Beats are counted, not timed, so that a suspended tab or a busy process does not take its own pause for silence.
    this.#heartbeat = setInterval(() => {
      if (++this.#silentBeats > 2) this.#lose('the server fell silent')
      else if (this.#silentBeats === 2) this.#ping()
    }, heartbeatMs)
  }

  /** Sends a command from `encode`. Those of one tick share a frame. */
  call<Ack>(json: string, answered: Answered<Ack>): void {
    const id = ++this.#lastId
    this.#unanswered.set(id, answered)
    if (this.#frameLength + json.length > frameLength || this.#frame.length === limits.commandsPerFrame) this.#flush()
    this.#frameLength += json.length
    if (this.#frame.push(`{"id":${id},${json.slice(1)}`) === 1) queueMicrotask(() => this.#flush())
  }

  /** Asks for a sign of life, and gives up on the socket if none comes by the next beat but one. */
  probe(): void {
    this.#silentBeats = Math.max(this.#silentBeats, 1)
    this.#ping()
  }

  /** Closes the socket at once, and answers with `error` what the server has not. */
  end(error: ErrorFields): void {
    if (this.#ended) return
    this.#ended = true
    clearInterval(this.#heartbeat)
    const socket = this.#socket
    socket.onopen = socket.onmessage = socket.onclose = null
    socket.close(1000)
    // A dead peer never answers the close frame, and the wait would keep a Node process alive.
    socket.terminate?.()
    for (const answered of this.#unanswered.values()) answered(error, undefined as never)
    this.#unanswered.clear()
  }

  #ping(): void {
    if (this.#socket.readyState === this.#socket.OPEN) this.call(encode('ping', {}), () => {})
  }

  #flush(): void {
    if (this.#frame.length > 0 && !this.#ended) this.#socket.send(`[${this.#frame.join()}]`)
    this.#frame = []
    this.#frameLength = 0
  }

  #receive(data: string): void {
    this.#silentBeats = 0
    const items = parseFrame(data)
    if (!items) this.#lose('the server does not speak the linkroom protocol')
    for (const item of items ?? []) {
      if (this.#ended) return
      const id = 'id' in item ? item.id : undefined
      const answered = this.#unanswered.get(id)
      if (answered) {
        this.#unanswered.delete(id)
        answered(item.type === 'error' ? item : undefined, item as never)
      } else {
        this.#events.item(item)
      }
    }
  }

  #lose(why: string, code?: number): void {
    const error = { code: 'network', message: `No connection to ${this.#socket.url}: ${why}` } as const
    this.#events.lost(error, code)
    this.end(error)
  }
}

function parseFrame(data: string): ServerItem[] | undefined {
  try {
    const items: unknown = JSON.parse(data)
    return Array.isArray(items) ? items : undefined
  } catch {
    return undefined
  }
}
