import { userFields } from '../events/index.js'
import type { Actor } from '../platform/actor.js'
import type { Reader } from '../platform/database/index.js'
import { isoTime } from '../platform/time.js'
import type { RoomEvent } from '../protocol/events.js'
import type { ReplyOf } from '../protocol/routes.js'
import type { Context } from './context.js'
import { loadMessages } from './load.js'

/** Up to `limit` events past `after`, whoever asks. Each carries its message and its people as they are now. */
export async function replay(
  context: Context,
  from: Reader,
  roomId: string,
  after: number,
  limit: number,
): Promise<RoomEvent[]> {
  const rows = await context.events.read(from, roomId, after, limit)
  if (rows.length === 0) return []
  const messages = await loadMessages(context, from, new Set(rows.flatMap((row) => row.messageId ?? [])))
  const userIds = new Set<string>()
  const events = rows.map(({ seq, at, type, messageId, data }) => {
    const event = { roomId, seq, at: isoTime(at), type, ...(data && JSON.parse(data)) }
    if (messageId !== null) event.message = messages.get(messageId)
    for (const field of userFields) if (event[field]) userIds.add(event[field])
    return event
  })
  if (userIds.size > 0) {
    const users = await context.accounts.refs(from, userIds)
    for (const event of events) for (const field of userFields) if (event[field]) event[field] = users.get(event[field])
  }
  return events
}

/** A page of the log for one reader, who is checked in the same snapshot. */
export function readEvents(
  context: Context,
  actor: Actor,
  roomId: string,
  { after, epoch, limit }: { after: number; epoch?: string; limit: number },
): Promise<ReplyOf<'GET /api/rooms/:roomId/events'>> {
  const { db, rooms, events } = context
  return db.snapshot(async (from) => {
    await rooms.access(from, actor, roomId, 'read')
    events.noteReader(roomId, actor)
    const seq = await events.checkCursor(from, roomId, after, epoch)
    return { events: seq > after ? await replay(context, from, roomId, after, limit) : [], seq, epoch: events.epoch }
  })
}
