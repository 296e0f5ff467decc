import type { Me } from '../protocol/accounts.js'
import type { RoomEvent } from '../protocol/events.js'
import type { Unread } from '../protocol/message-routes.js'
import type { Draft, Edit, Message } from '../protocol/messages.js'
import { newId } from '../protocol/ordered-id.js'
import type { Acks, ServerItem } from '../protocol/socket.js'
import { Api, type ApiOptions } from './api.js'
import { Connection, type ConnectionState } from './connection.js'
import { type ClientEvents, Emitter } from './emitter.js'
import { LinkroomError } from './error.js'
import { Feed, type SubscribeOptions, type Subscription } from './feed.js'
import { Outbox } from './outbox.js'
import { encode } from './wire.js'

export interface ClientOptions extends ApiOptions {
  /** A connection that is silent for three of these, a ping included, is replaced. 10,000 by default. */
  heartbeatMs?: number
  /** The longest wait between two attempts to connect. 5,000 by default. */
  maxReconnectDelayMs?: number
}

/** The REST API and a socket that stays connected. Unlike `connect`, `new Client` keeps trying from the start. */
export class Client extends Api {
  readonly #emitter = new Emitter()
  readonly #feeds = new Map<string, Feed>()
  readonly #connection: Connection
  readonly #outbox: Outbox
  #closed: LinkroomError | undefined

  constructor({ heartbeatMs = 10_000, maxReconnectDelayMs = 5_000, ...options }: ClientOptions = {}) {
    super(options)
    this.#connection = new Connection({
      url: this.url,
      credentials: this.credentials,
      heartbeatMs,
      maxReconnectDelayMs,
      onState: (state, error) => this.#changed(state, error),
      onItem: (item) => this.#hear(item),
      onError: this.#emitter.report,
    })
    this.#outbox = new Outbox(this.#connection)
  }

  get state(): ConnectionState {
    return this.#connection.state
  }

  /** Who is signed in, from the first connection on. */
  get user(): Me | undefined {
    return this.#connection.user
  }

  /** Listens to notices, `state` or `error`. Returns the function that stops it. */
  on<T extends keyof ClientEvents>(type: T, listener: (...values: ClientEvents[T]) => unknown): () => void {
    return this.#emitter.on(type, listener)
  }

  /** Gives `listener` each of the room's events once and in order, across reconnects. */
  async subscribe(
    roomId: string,
    listener: (event: RoomEvent) => unknown,
    options: SubscribeOptions = {},
  ): Promise<Subscription> {
    if (this.#closed) throw this.#closed
    const feed =
      this.#feeds.get(roomId) ?? new Feed(roomId, this.#connection, this.#emitter, () => this.#feeds.delete(roomId))
    this.#feeds.set(roomId, feed)
    return feed.add(listener, options)
  }

  /** Ends all of this client's subscriptions to a room. */
  unsubscribe(roomId: string): void {
    this.#feeds.get(roomId)?.close(new LinkroomError({ code: 'closed', message: 'The room was unsubscribed.' }))
  }

  /** Resolves once the message is on disk. It waits out disconnects, outages and rate limits, and is stored once. */
  async send(roomId: string, draft: Draft): Promise<Acks['send']> {
    const { messageId, seq } = await this.#outbox.add('send', {
      ...draft,
      roomId,
      clientId: draft.clientId ?? newId(),
    })
    return { messageId, seq }
  }

  async edit(messageId: string, edit: Edit): Promise<Message> {
    return (await this.#outbox.add('edit', { ...edit, messageId })).message
  }

  async delete(messageId: string): Promise<Message> {
    return (await this.#outbox.add('delete', { messageId })).message
  }

  /** Removes the card of `links[index]`. */
  async removePreview(messageId: string, index: number): Promise<Message> {
    return (await this.#outbox.add('removePreview', { messageId, index })).message
  }

  async react(messageId: string, emoji: string): Promise<void> {
    await this.#outbox.add('react', { messageId, emoji })
  }

  async unreact(messageId: string, emoji: string): Promise<void> {
    await this.#outbox.add('unreact', { messageId, emoji })
  }

  async pin(messageId: string): Promise<void> {
    await this.#outbox.add('pin', { messageId })
  }

  async unpin(messageId: string): Promise<void> {
    await this.#outbox.add('unpin', { messageId })
  }

  /** Marks a room read up to `seq`, or wholly. */
  async read(roomId: string, seq?: number): Promise<Unread> {
    const { readSeq, unreadCount, mentionCount } = await this.#outbox.add('read', { roomId, seq })
    return { readSeq, unreadCount, mentionCount }
  }

  /** Shows the user as typing for `limits.typingShownMs`. It never fails, and is dropped while disconnected. */
  typing(roomId: string): void {
    this.#connection.wire?.call(encode('typing', { roomId }), () => {})
  }

  /** Closes the socket for good. Commands with no answer yet reject with `closed`. */
  close(): void {
    this.#connection.close({ code: 'closed', message: 'The client was closed.' })
  }

  #changed(state: ConnectionState, error: LinkroomError | undefined): void {
    if (state === 'connected') {
      for (const feed of this.#feeds.values()) feed.resume()
      this.#outbox.pump()
    } else if (state === 'closed' && error) {
      this.#closed = error
      this.#outbox.close(error)
      for (const feed of this.#feeds.values()) feed.close(error)
      // A client that only listens would otherwise stop without a word.
      if (error.code !== 'closed' && this.user && !this.#emitter.has('state')) this.#emitter.report(error)
    }
    this.#emitter.emit('state', state, error)
  }

  #hear(item: ServerItem): void {
    if (!('roomId' in item)) return
    const feed = this.#feeds.get(item.roomId)
    if ('seq' in item) feed?.hear(item)
    else if (item.type === 'unsubscribed') feed?.resume()
    else {
      if (item.type === 'presence') feed?.hearPresence(item)
      this.#emitter.emit(item.type, item)
    }
  }
}

/** Resolves once signed in, and from then on reconnects by itself. It rejects if this first attempt fails. */
export function connect(options: ClientOptions = {}): Promise<Client & { user: Me }> {
  return new Promise((resolve, reject) => {
    const client = new Client(options)
    const stop = client.on('state', (_, error) => {
      stop()
      if (!error) return resolve(client as Client & { user: Me })
      client.close()
      reject(error)
    })
  })
}
