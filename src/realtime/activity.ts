import { roomAdvanced } from '../events/index.js'
import { readActivity, roomRead } from '../messages/index.js'
import type { Platform } from '../platform/index.js'
import type { Notice } from '../protocol/socket.js'
import { membershipChanged, notifyChanged, type Rooms, roleChanged, roomChanged } from '../rooms/index.js'
import { coalesced } from './coalesce.js'
import type { Sessions } from './sessions.js'

const gapMs = 1_000
/** The work takes as much of each turn of the event loop as everything else did, within these bounds. */
const [minTurnMs, maxTurnMs] = [0.3, 4]
/** Notices are gathered up to this many, so that a socket gets those of many rooms in one frame. */
const maxGathered = 5_000
const usersPerQuery = 500

/** Keeps each user's room list current, for the rooms that a socket has not subscribed to. */
export function announceActivity({ db, bus, lifecycle }: Platform, rooms: Rooms, sessions: Sessions): void {
  const busyRooms = new Set<string>()
  /** The users who have just read a room, by room. All of their sockets are told, subscribed or not. */
  const readers = new Map<string, Set<string>>()

  /** By user, each with whether their subscribed sockets are told too. */
  const gathered = new Map<string, [Notice & { roomId: string }, boolean][]>()
  let gatheredCount = 0
  let turnEnd = 0

  async function pause(): Promise<void> {
    const start = performance.now()
    await new Promise(setImmediate)
    const now = performance.now()
    turnEnd = now + Math.min(Math.max(now - start, minTurnMs), maxTurnMs)
  }

  async function push(): Promise<void> {
    for (const [userId, notices] of gathered) {
      for (const connection of sessions.of(userId)) {
        for (const [notice, always] of notices) {
          if (always || !connection.subscriptions.has(notice.roomId)) connection.push(notice)
        }
        connection.flush()
        if (performance.now() > turnEnd) await pause()
      }
    }
    gathered.clear()
    gatheredCount = 0
  }

  async function gather(roomId: string, busy: boolean, read: Set<string>): Promise<void> {
    const unsubscribed = (userId: string): boolean => {
      for (const connection of sessions.of(userId)) if (!connection.subscriptions.has(roomId)) return true
      return false
    }
    const userIds = busy
      ? (await rooms.memberIds(db, roomId)).filter((id) => read.has(id) || unsubscribed(id))
      : [...read]
    for (let at = 0; at < userIds.length; at += usersPerQuery) {
      const some = userIds.slice(at, at + usersPerQuery)
      const { lastMessage, counts } = await readActivity(db, roomId, some)
      for (const { userId, readSeq, unreadCount, mentionCount } of counts) {
        const notices = gathered.get(userId) ?? []
        notices.push([{ type: 'activity', roomId, readSeq, unreadCount, mentionCount, lastMessage }, read.has(userId)])
        gathered.set(userId, notices)
      }
      gatheredCount += counts.length
      if (gatheredCount >= maxGathered) await push()
      if (performance.now() > turnEnd) await pause()
    }
  }

  const trigger = coalesced(lifecycle, 'announcing activity', gapMs, async () => {
    try {
      for (const roomId of new Set([...busyRooms, ...readers.keys()])) {
        const read = readers.get(roomId) ?? new Set()
        readers.delete(roomId)
        await gather(roomId, busyRooms.delete(roomId), read)
        if (performance.now() > turnEnd) await pause()
      }
    } finally {
      await push()
    }
  })

  bus.on(roomAdvanced, ({ roomId, reactionsOnly }) => {
    if (sessions.empty || reactionsOnly) return
    busyRooms.add(roomId)
    trigger()
  })
  bus.on(roomRead, ({ roomId, userId }) => {
    if (!sessions.has(userId)) return
    readers.set(roomId, (readers.get(roomId) ?? new Set<string>()).add(userId))
    trigger()
  })
  function announceChange({ roomId, userId }: { roomId: string; userId: string }): void {
    for (const connection of sessions.of(userId)) {
      if (!connection.subscriptions.has(roomId)) connection.push({ type: 'room.changed', roomId })
    }
  }
  bus.on(roleChanged, announceChange)
  bus.on(notifyChanged, ({ roomId, userId }) => sessions.tell(userId, { type: 'room.changed', roomId }))
  bus.on(roomChanged, async ({ roomId }) => {
    for (const userId of await rooms.memberIds(db, roomId)) announceChange({ roomId, userId })
  })
  bus.on(membershipChanged, ({ roomId, userIds, joined, cause }) => {
    const notice: Notice = joined ? { type: 'room.added', roomId } : { type: 'room.removed', roomId, cause }
    for (const userId of userIds) sessions.tell(userId, notice)
  })
}
