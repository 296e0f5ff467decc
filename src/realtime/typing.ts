import { LRUCache } from 'lru-cache'
import { type Actor, userRef } from '../platform/actor.js'
import { topic } from '../platform/bus.js'
import type { Platform } from '../platform/index.js'
import type { UserRef } from '../protocol/common.js'
import type { Rooms } from '../rooms/index.js'
import { coalesced } from './coalesce.js'
import type { Feeds } from './feeds.js'

const gapMs = 1_000
const namesShown = 5

const typed = topic<{ roomId: string; user: UserRef }>('typing')

/** Tells a room who is typing, in one notice a second at most however many are. */
export function createTyping(
  { db, bus, lifecycle }: Platform,
  rooms: Rooms,
  feeds: Feeds,
): (actor: Actor, roomId: string) => Promise<void> {
  const typists = new Map<string, Map<string, UserRef>>()
  // With a resolution, each look-up sets a timer, which wakes the process.
  const recent = new LRUCache<string, true>({ max: 10_000, ttl: gapMs, ttlResolution: 0 })

  const trigger = coalesced(lifecycle, 'announcing typing', gapMs, () => {
    for (const [roomId, users] of typists) {
      const notice = {
        type: 'typing',
        roomId,
        users: [...users.values()].slice(0, namesShown),
        count: users.size,
      } as const
      feeds.tell(roomId, notice, ({ connection }) => users.size > 1 || !users.has(connection.actor?.id ?? ''))
    }
    typists.clear()
  })
  bus.on(typed, ({ roomId, user }) => {
    typists.set(roomId, (typists.get(roomId) ?? new Map()).set(user.id, user))
    trigger()
  })

  return async (actor, roomId) => {
    const key = `${actor.id} ${roomId}`
    if (recent.has(key)) return
    await rooms.access(db, actor, roomId, 'write')
    recent.set(key, true)
    bus.publish(typed, { roomId, user: userRef(actor) })
  }
}
