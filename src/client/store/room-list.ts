import type { RoomEvent } from '../../protocol/events.js'
import { mentionsUser } from '../../protocol/mentions.js'
import type { RoomSummary } from '../../protocol/message-routes.js'
import type { Message } from '../../protocol/messages.js'
import { excerpt } from '../../protocol/text.js'
import type { Client } from '../client.js'
import type { NoticeOf } from '../emitter.js'
import { isRetryable, LinkroomError, waitAfter } from '../error.js'
import { Cell, withChanges } from './observable.js'
import type { People } from './people.js'

type Patch = (room: RoomSummary) => Partial<RoomSummary> | false

const retryMs = 5_000
const readGapMs = 500
/** The server's times are all UTC and of one length, so they sort as text. */
const activeAt = (room: RoomSummary): string => (room.lastMessage ?? room).createdAt
const newestFirst = (a: RoomSummary, b: RoomSummary): number =>
  activeAt(a) > activeAt(b) ? -1 : Number(activeAt(a) < activeAt(b))

/** The counts of a room that is read only in part come from the server, in an `activity` notice. */
const readUpTo =
  (seq: number): Patch =>
  (room) =>
    seq > room.readSeq && seq >= (room.lastMessage?.seq ?? 0) && { readSeq: seq, unreadCount: 0, mentionCount: 0 }

/** The user's rooms with their unread counts, the most recently active first. Undefined until they have loaded. */
export class RoomList extends Cell<readonly RoomSummary[] | undefined> {
  readonly #client: Client
  readonly #people: People
  #loading: Promise<void> | undefined
  #outdated = false
  /** What has changed since the request for the list left, which its answer may lack. */
  #patches: [roomId: string, Patch][] = []
  /** For each room, the seq of the last message that was counted from its event. */
  readonly #counted = new Map<string, number>()
  /** Read marks that the server may not have yet, by room. */
  readonly #marks = new Map<string, number>()
  #retry: ReturnType<typeof setTimeout> | undefined

  constructor(client: Client, people: People) {
    super(undefined)
    this.#client = client
    this.#people = people
    people.subscribe(() => this.value && this.#publish(this.value))
  }

  find(roomId: string): RoomSummary | undefined {
    return this.value?.find(({ id }) => id === roomId)
  }

  /** Loads the list. Calls that come meanwhile share one more request. */
  refresh(): Promise<void> {
    this.#outdated = true
    this.#loading ??= this.#load()
    return this.#loading
  }

  /** Like `refresh`, with nobody waiting. After a lost connection, the store loads the list again anyway. */
  readonly invalidate = (): void => {
    if (this.#client.state === 'closed') return
    this.refresh().catch((error: unknown) => {
      if (!(error instanceof LinkroomError && isRetryable(error)) || this.#client.state !== 'connected') return
      this.stopRetrying()
      this.#retry = setTimeout(this.invalidate, Math.max(waitAfter(error), retryMs))
    })
  }

  stopRetrying(): void {
    clearTimeout(this.#retry)
  }

  /** Shows the mark at once, and tells the server twice a second at most. */
  async markRead(roomId: string, seq: number): Promise<void> {
    const wanted = this.#marks.get(roomId)
    if (seq <= Math.max(wanted ?? 0, this.find(roomId)?.readSeq ?? (this.value ? seq : 0))) return
    this.#marks.set(roomId, seq)
    this.#patch(roomId, readUpTo(seq))
    if (wanted !== undefined) return
    for (let sent = 0; sent !== this.#marks.get(roomId); await new Promise((done) => setTimeout(done, readGapMs))) {
      sent = this.#marks.get(roomId) as number
      // A refusal means that the room is gone, and its mark too.
      await this.#client.read(roomId, sent).catch(() => {})
    }
    this.#marks.delete(roomId)
  }

  #patch(roomId: string, patch: Patch): void {
    if (this.#loading) this.#patches.push([roomId, patch])
    const room = this.find(roomId)
    const changed = room && withChanges(room, patch(room) || {})
    if (!changed || changed === room) return
    // The other rooms' people are current already.
    this.set(this.value?.map((each) => (each === room ? this.#people.inRoom(changed) : each)).sort(newestFirst))
  }

  onActivity({ type: _, roomId, ...activity }: NoticeOf<'activity'>): void {
    const counted = this.#counted.get(roomId) ?? 0
    this.#counted.delete(roomId)
    // An event has overtaken the notice, so its counts lack that message.
    if ((activity.lastMessage?.seq ?? 0) < counted) this.invalidate()
    // One from before the last read mark would flash a badge. Another follows when the mark is stored.
    else this.#patch(roomId, (room) => activity.readSeq >= room.readSeq && activity)
  }

  /** The server sends no `activity` or `room.changed` for a subscribed room, so its events stand in for them. */
  onEvent(event: RoomEvent): void {
    if ('message' in event && event.message.threadId) return
    if (event.type === 'message.created') this.#count(event.message)
    else if (event.type === 'room.updated') this.invalidate()
    else if (event.type === 'member.updated' && event.user.id === this.#client.user?.id) this.invalidate()
    else if ('message' in event && !('cause' in event && event.cause === 'preview')) {
      const room = this.find(event.roomId)
      if (room && (event.message.seq > room.readSeq || event.message.id === room.lastMessage?.id)) this.invalidate()
    }
  }

  #count({ notice, id, roomId, seq, sender, text, summary, streaming, createdAt, mentions }: Message): void {
    const ownId = this.#client.user?.id
    const mentioned = mentionsUser(mentions, ownId) ? 1 : 0
    this.#counted.set(roomId, seq)
    // Whether it read the room depends on whether it waited out a disconnect, which only the server can say.
    if (sender.id === ownId && this.find(roomId)?.unreadCount) this.invalidate()
    this.#patch(
      roomId,
      (room) =>
        seq > (room.lastMessage?.seq ?? 0) && {
          lastMessage: {
            id,
            seq,
            sender,
            ...(streaming ? { text: '', streaming } : { text: excerpt(text) }),
            ...(notice && { notice }),
            ...(summary !== undefined && { summary }),
            createdAt,
          },
          ...(sender.id === ownId
            ? room.unreadCount === 0 && { readSeq: seq }
            : seq > room.readSeq && { unreadCount: room.unreadCount + 1, mentionCount: room.mentionCount + mentioned }),
        },
    )
  }

  async #load(): Promise<void> {
    try {
      while (this.#outdated) {
        this.#outdated = false
        this.#patches = []
        const rooms = new Map((await this.#client.request('GET /api/rooms')).rooms.map((room) => [room.id, room]))
        const marks = [...this.#marks].map(([roomId, seq]) => [roomId, readUpTo(seq)] as const)
        for (const [roomId, patch] of [...marks, ...this.#patches.splice(0)]) {
          const room = rooms.get(roomId)
          if (room) Object.assign(room, patch(room))
        }
        this.#publish([...rooms.values()])
      }
    } finally {
      this.#loading = undefined
    }
  }

  #publish(rooms: readonly RoomSummary[]): void {
    this.set(rooms.map((room) => this.#people.inRoom(room)).sort(newestFirst))
  }
}
