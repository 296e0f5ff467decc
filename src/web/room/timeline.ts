import { batch, signal } from '@preact/signals'
import type { History, QueryOf, RoomEvent } from '../../client/index.js'
import { api, client } from '../session.js'
import { codeOf } from '../wording/errors.js'
import { begun, extended, pageSize, type Side, type Stretch, trimmed, withEvent } from './stretch.js'

/** Where the view should come to rest: on a linked message, on the new-messages line, or at the end. */
export type Goal = { to: 'message' | 'unread'; seq: number } | { to: 'end' }

interface Listeners {
  onEvent(event: RoomEvent): void
  onPresence(online: string[]): void
  /** The reader may no longer see the room. */
  onLost(): void
}

/** The part of one room's history that is on the page, kept current by the room's events. */
export class Timeline {
  readonly stretch = signal<Stretch>()
  /** Set with the stretch that holds it. */
  readonly goal = signal<Goal>()
  /** Why the last page did not come. */
  readonly fault = signal<unknown>()
  /** The seq of the last event heard. */
  readonly head = signal(0)
  /** Whether the view is at the newest message. If it is not, new messages must not push out what is being read. */
  readonly following = signal(true)

  readonly #roomId: string
  readonly #listeners: Listeners
  /** The one request whose answer is still wanted, with the events heard since it left. */
  #request: { heard: RoomEvent[] } | undefined
  #again: (() => Promise<void>) | undefined
  #subscribed = false
  #queue: RoomEvent[] = []

  constructor(roomId: string, listeners: Listeners) {
    this.#roomId = roomId
    this.#listeners = listeners
  }

  async show(goal: Goal): Promise<void> {
    const around = goal.to === 'end' ? undefined : goal.seq
    const now = this.stretch.peek()
    if (this.#subscribed && now && (around ? now.messages.some(({ seq }) => seq === around) : !now.newer)) {
      this.#request = undefined
      this.goal.value = goal
      return
    }
    await this.#read({ around }, (page, heard) => {
      this.stretch.value = begun(page, heard, around)
      this.goal.value = goal
      this.#subscribe(page)
    })
  }

  async extend(side: Side): Promise<void> {
    const now = this.stretch.peek()
    if (!now?.[side] || this.#request || this.fault.peek()) return
    const edge = (stretch: Stretch): number | undefined => stretch.messages.at(side === 'older' ? 0 : -1)?.seq
    await this.#read({ [side === 'older' ? 'before' : 'after']: edge(now) }, (page, heard) => {
      const stretch = this.stretch.peek() as Stretch
      // A burst of new messages may have moved that end meanwhile.
      if (edge(stretch) === edge(now)) this.stretch.value = extended(stretch, side, page, heard)
    })
  }

  /** Asks again for the page that did not come, if there is one. */
  async retry(): Promise<void> {
    if (this.fault.peek()) await this.#again?.()
  }

  close(): void {
    this.#request = undefined
    this.#subscribed = false
    client.unsubscribe(this.#roomId)
  }

  async #read(
    query: QueryOf<'GET /api/rooms/:roomId/messages'>,
    use: (page: History, heard: RoomEvent[]) => void,
  ): Promise<void> {
    const request = { heard: [] }
    this.#request = request
    this.#again = () => this.#read(query, use)
    this.fault.value = undefined
    try {
      const page = await api.request('GET /api/rooms/:roomId/messages', {
        params: { roomId: this.#roomId },
        query: { ...query, limit: pageSize },
      })
      if (this.#request !== request) return
      this.#request = undefined
      batch(() => use(page, request.heard))
    } catch (error) {
      if (this.#request !== request) return
      this.#request = undefined
      this.fault.value = error
    }
  }

  #subscribe({ seq, epoch }: History): void {
    if (this.#subscribed) return
    this.#subscribed = true
    this.head.value = seq
    const onEnd = (error: unknown): void => {
      if (codeOf(error) === 'closed') return
      this.#subscribed = false
      if (codeOf(error) === 'cursor_expired') this.show({ to: 'end' })
      else this.#listeners.onLost()
    }
    const options = { after: seq, epoch, onEnd, onPresence: this.#listeners.onPresence }
    client.subscribe(this.#roomId, (event) => this.#hear(event), options).catch(onEnd)
  }

  /** A frame may hold hundreds of events. They are drawn together. */
  #hear(event: RoomEvent): void {
    if (this.#queue.push(event) > 1) return
    queueMicrotask(() =>
      batch(() => {
        for (const each of this.#queue.splice(0)) this.#apply(each)
      }),
    )
  }

  #apply(event: RoomEvent): void {
    this.#request?.heard.push(event)
    const next = withEvent(this.stretch.peek() as Stretch, event)
    const side = this.following.peek() ? 'older' : 'newer'
    this.stretch.value = trimmed(next, side)
    this.head.value = event.seq
    this.#listeners.onEvent(event)
  }
}
