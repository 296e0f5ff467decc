import { and, eq, type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import { systemUser } from '../accounts/index.js'
import { users } from '../accounts/tables.js'
import { type Batched, loadBatches } from '../platform/batches.js'
import type { Orm } from '../platform/database/driver.js'
import { param, query, type Reader } from '../platform/database/index.js'
import { isoTime } from '../platform/time.js'
import { nextTurn } from '../platform/turns.js'
import { maxDataBytes } from '../protocol/custom-data.js'
import { everyone } from '../protocol/mentions.js'
import type { LastMessage, RoomSummary, Unread } from '../protocol/message-routes.js'
import { excerpt } from '../protocol/text.js'
import { members, rooms } from '../rooms/tables.js'
import type { Context } from './context.js'
import { deletedAfter, hiddenTailStart } from './deletions.js'
import { detailsOf } from './load.js'
import { excerptColumns, summaryIn } from './summary-column.js'
import { messages, readMarks } from './tables.js'

const maxMentionCount = 9_999
const roomsPerQuery = 250

/** What one member has yet to read in one room. */
interface Counts extends Unread {
  roomId: string
  userId: string
}

// Each count is a few index look-ups, however many messages are unread or deleted.
const readSeq = sql<number>`coalesce(${readMarks.seq}, 0)`
const ofRoom = (roomId: SQLWrapper): SQL => sql`from messages as each_ where each_.room_id = ${roomId}`
const lastOrdinal = (roomId: SQLWrapper): SQL =>
  sql`coalesce((select each_.ordinal ${ofRoom(roomId)} order by each_.seq desc limit 1), 0)`
const mentionsOf = (roomId: SQLWrapper, userId: SQLWrapper): SQL =>
  sql`select 1 from mentions
    where mentions.room_id = ${roomId} and mentions.user_id = ${userId} and mentions.seq > ${readSeq}`
/** Where `roomId` is a parameter, the database looks up what depends on the room alone just once. */
const selectCounts = (orm: Orm, roomId: SQLWrapper, where: SQL | undefined) =>
  orm
    .select({
      roomId: members.roomId,
      userId: members.userId,
      readSeq,
      unreadCount: sql<number>`${lastOrdinal(roomId)} - coalesce(${readMarks.ordinal}, 0) - ${deletedAfter(roomId, readSeq)}`,
      mentionCount: sql<number>`(case when (select max(user_id) from mentions where mentions.room_id = ${roomId}) is null then 0
        else (select count(*) from (${mentionsOf(roomId, members.userId)} union all ${mentionsOf(roomId, sql.raw(`'${everyone}'`))}
        limit ${sql.raw(String(maxMentionCount))}) as counted) end)`,
    })
    .from(members)
    .leftJoin(readMarks, and(eq(readMarks.roomId, members.roomId), eq(readMarks.userId, members.userId)))
    .where(where)

const countsOfUser = query((orm, dialect) =>
  selectCounts(orm, members.roomId, and(dialect.among(members.roomId, 'roomIds'), eq(members.userId, param('userId')))),
)
const countsInRoom = query((orm, dialect) =>
  selectCounts(
    orm,
    param('roomId'),
    and(eq(members.roomId, param('roomId')), dialect.among(members.userId, 'userIds')),
  ),
)

const shown = sql`each_.deleted_at is null and each_.thread_id is null`
/** The newest message, which takes one look-up, or else the last that is shown before it. */
const lastMessages = query((orm, dialect) =>
  orm
    .select({
      roomId: rooms.id,
      id: messages.id,
      seq: messages.seq,
      ...excerptColumns,
      systemDetails: sql<
        string | null
      >`case when ${messages.senderId} = '${sql.raw(systemUser.id)}' then ${messages.details} end`,
      createdAt: messages.createdAt,
      senderId: users.id,
      senderName: users.name,
      senderKind: users.kind,
    })
    .from(rooms)
    .innerJoin(
      messages,
      eq(
        messages.key,
        sql`coalesce((select case when ${shown} then each_.key end ${ofRoom(rooms.id)} order by each_.seq desc limit 1),
        (select each_.key ${ofRoom(rooms.id)} and ${shown}
        and each_.seq < ${hiddenTailStart(rooms.id, lastOrdinal(rooms.id))} order by each_.seq desc limit 1))`,
      ),
    )
    .innerJoin(users, eq(users.id, messages.senderId))
    .where(dialect.among(rooms.id, 'roomIds')),
)

function toLastMessage(row: Awaited<ReturnType<typeof lastMessages>>[number]): LastMessage {
  return {
    id: row.id,
    seq: row.seq,
    sender: { id: row.senderId, name: row.senderName, kind: row.senderKind },
    text: excerpt(row.text),
    ...summaryIn(row.details),
    ...(row.systemDetails && { notice: detailsOf({ details: row.systemDetails }).notice }),
    createdAt: isoTime(row.createdAt),
  }
}

/** For those of `userIds` who are members. */
export function readCounts(from: Reader, roomId: string, userIds: string[]): Promise<Counts[]> {
  return countsInRoom(from, { roomId, userIds: JSON.stringify(userIds) })
}

/** The same, with the room's last message. */
export async function readActivity(
  from: Reader,
  roomId: string,
  userIds: string[],
): Promise<{ counts: Counts[]; lastMessage: LastMessage | null }> {
  const last = await lastMessages.first(from, { roomIds: JSON.stringify([roomId]) })
  return { counts: await readCounts(from, roomId, userIds), lastMessage: last ? toLastMessage(last) : null }
}

export async function listRooms(context: Context, userId: string): Promise<Batched<RoomSummary>> {
  const { db } = context
  const joined = await context.rooms.joinedBy(db, userId)
  const summaries: RoomSummary[] = []
  while (joined.length > 0) {
    if (summaries.length > 0) await nextTurn(userId)
    const some = joined.splice(0, roomsPerQuery)
    const roomIds = JSON.stringify(some.map(({ id }) => id))
    const last = new Map((await lastMessages(db, { roomIds })).map((row) => [row.roomId, toLastMessage(row)]))
    const counts = new Map((await countsOfUser(db, { userId, roomIds })).map((row) => [row.roomId, row]))
    for (const room of some.filter(({ id }) => counts.has(id))) {
      const { readSeq, unreadCount, mentionCount } = counts.get(room.id) as Unread
      summaries.push(
        Object.assign(room, { readSeq, unreadCount, mentionCount, lastMessage: last.get(room.id) ?? null }),
      )
    }
  }
  const activeAt = (room: RoomSummary): string => (room.lastMessage ?? room).createdAt
  summaries.sort((a, b) => Number(activeAt(a) < activeAt(b)) - Number(activeAt(a) > activeAt(b)))
  const sized = summaries.map((room) => ({
    room,
    size: 800 + (room.topic?.length ?? 0) + (room.data ? maxDataBytes : 0),
  }))
  return loadBatches(db, db, sized, async (_from, batch) => batch.map(({ room }) => room))
}
