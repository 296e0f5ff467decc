import pTimeout from 'p-timeout'
import type { EventLog } from '../events/index.js'
import type { Messages } from '../messages/index.js'
import type { Actor } from '../platform/actor.js'
import { selector } from '../platform/database/index.js'
import { sendPage } from '../platform/http/pages.js'
import type { Platform } from '../platform/index.js'
import type { Rooms } from '../rooms/index.js'
import { members } from '../rooms/tables.js'
import { readCriteria } from './criteria.js'
import { postgresEngine } from './engines/postgres.js'
import { sqliteEngine } from './engines/sqlite.js'
import { erasure } from './erase.js'
import { findMessages } from './find.js'
import { Indexer } from './indexer.js'
import { rebuildIndex } from './rebuild.js'
import { indexSlice } from './slice.js'

const defaultLimit = 50
/** How long a search waits for its rooms' newest messages to be indexed. */
const catchUpMs = 1_000

const roomsOf = selector({ roomId: members.roomId }, members, 'userId')

export function createSearch(
  platform: Platform,
  { events, rooms, messages }: { events: EventLog; rooms: Rooms; messages: Messages },
): void {
  const { api, db } = platform
  const parts = {
    db,
    service: messages,
    engine: db.dialect.name === 'sqlite' ? sqliteEngine(platform) : postgresEngine,
  }
  const indexer = new Indexer(platform, events, indexSlice.bind(null, parts))
  const limitSearches = platform.rateLimit({ of: 'searches', burst: 1_000, perSecond: 10 })
  messages.extend(erasure(platform, events, parts.engine))
  rebuildIndex(platform, parts)
  platform.gauge(
    'linkroom_search_rooms_behind',
    'Rooms with events that the search index has yet to take in',
    () => indexer.roomsBehind,
  )

  async function searchedRooms(actor: Actor, roomId: string | undefined): Promise<string[]> {
    if (roomId === undefined) return (await roomsOf(db, { userId: actor.id })).map((row) => row.roomId)
    await rooms.access(db, actor, roomId, 'read')
    return [roomId]
  }

  api.handle('GET /api/search', ({ actor, query: wanted, reply }) => {
    limitSearches(actor.id)
    return sendPage({ actor, reply }, 'messages', async () => {
      const criteria = readCriteria(wanted)
      const roomIds = new Set(await searchedRooms(actor, wanted.roomId))
      if (roomIds.size === 0) return { first: [], next: null }
      // While the database takes no writes, what is already indexed can still be searched.
      const caughtUp = indexer.catchUp(roomIds, performance.now() + catchUpMs).catch(() => {})
      await pTimeout(caughtUp, { milliseconds: catchUpMs, message: false })
      const cursor = wanted.cursor === undefined ? undefined : Number(wanted.cursor)
      const search = { userId: actor.id, criteria, roomIds, limit: wanted.limit ?? defaultLimit, cursor }
      const { ids, next } = await findMessages(parts, search)
      return { ...(await messages.readMany(actor, ids)), next }
    })
  })
}
