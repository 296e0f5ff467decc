import { and, desc, eq, gt, isNull, lte, ne, sql } from 'drizzle-orm'
import type { Actor } from '../platform/actor.js'
import { topic } from '../platform/bus.js'
import { bulkInserter, param, query, type Reader, selector } from '../platform/database/index.js'
import type { Unread } from '../protocol/message-routes.js'
import { ofUserInRoom, writeInRoom } from '../rooms/index.js'
import { readCounts } from './activity.js'
import type { Context } from './context.js'
import { messages, readMarks } from './tables.js'

/** A user moved their read mark, on any server. */
export const roomRead = topic<{ roomId: string; userId: string }>('room.read')

export const saveMarks = bulkInserter(readMarks, (insert) =>
  insert.onConflictDoUpdate({
    target: [readMarks.roomId, readMarks.userId],
    set: { seq: sql`excluded.seq`, ordinal: sql`excluded.ordinal` },
    setWhere: sql`excluded.seq > ${readMarks.seq}`,
  }),
)

/** The place of a room's last message at or before `seq`. */
export const messageBefore = query((orm) =>
  orm
    .select({ id: messages.id, ordinal: messages.ordinal })
    .from(messages)
    .where(and(eq(messages.roomId, param('roomId')), lte(messages.seq, param('seq'))))
    .orderBy(desc(messages.seq))
    .limit(1),
)

/** How many messages the room had had by `seq`. */
export async function ordinalAt(from: Reader, roomId: string, seq: number): Promise<number> {
  return (await messageBefore.first(from, { roomId, seq }))?.ordinal ?? 0
}

const firstByOthers = query((orm) =>
  orm
    .select({ seq: messages.seq })
    .from(messages)
    .where(
      and(
        eq(messages.roomId, param('roomId')),
        gt(messages.seq, param('seq')),
        ne(messages.senderId, param('senderId')),
        isNull(messages.threadId),
      ),
    )
    .limit(1),
)

export async function othersWroteAfter(
  from: Reader,
  { roomId, senderId }: { roomId: string; senderId: string },
  seq: number,
): Promise<boolean> {
  return (await firstByOthers.first(from, { roomId, senderId, seq })) !== undefined
}

const markAtEnd = selector(
  { seq: readMarks.seq },
  readMarks,
  ofUserInRoom(readMarks),
  eq(readMarks.seq, sql`(select max(seq) from events where room_id = ${param('roomId')})`),
)

const allRead = (readSeq: number): Unread => ({ readSeq, unreadCount: 0, mentionCount: 0 })

export async function markRead(
  { db, events, rooms, bus }: Context,
  actor: Actor,
  roomId: string,
  upTo?: number,
): Promise<Unread> {
  const userId = actor.id
  const atEnd = await markAtEnd.first(db, { roomId, userId })
  if (atEnd) {
    await rooms.access(db, actor, roomId, 'read')
    return allRead(atEnd.seq)
  }
  return writeInRoom(db, { actor, roomId, need: 'read' }, async (tx, { role }) => {
    const head = (await events.tail(tx, roomId)).seq
    // An administrator who only looks in has nothing unread.
    if (!role) return allRead(head)
    const seq = Math.min(upTo ?? head, head)
    const moved = await saveMarks(tx, [{ roomId, userId, seq, ordinal: await ordinalAt(tx, roomId, seq) }])
    if (moved > 0) tx.afterCommit(() => bus.publish(roomRead, { roomId, userId }))
    if (seq === head) return allRead(head)
    const { readSeq, unreadCount, mentionCount } = (await readCounts(tx, roomId, [userId]))[0] as Unread
    return { readSeq, unreadCount, mentionCount }
  })
}

/** What was said before a member joined is not unread. */
export function startNewMembersRead({ events }: Context): void {
  events.beforeCommit(async (tx, roomId, added) => {
    for (const event of added) {
      if (event.type !== 'member.joined') continue
      const { seq } = event
      await saveMarks(tx, [{ roomId, userId: event.user.id, seq, ordinal: await ordinalAt(tx, roomId, seq) }])
    }
  })
}
