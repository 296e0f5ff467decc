import { eq, type SQL, sql } from 'drizzle-orm'
import { timeOrNull } from '../accounts/index.js'
import { users } from '../accounts/tables.js'
import type { Actor } from '../platform/actor.js'
import { param, type Query, query, type Reader } from '../platform/database/index.js'
import { isoTime } from '../platform/time.js'
import type { UserRef } from '../protocol/common.js'
import type { JoinedRoom, Role, Room, RoomDetail } from '../protocol/rooms.js'
import { access, ofUserInRoom } from './access.js'
import { members, rooms } from './tables.js'

export type RoomRow = typeof rooms.$inferSelect
type Shown = Omit<RoomRow, 'nameKey' | 'pair'>

interface JoinedRow extends Shown {
  role: Role
  peerId: string | null
  peerName: string | null
  peerKind: UserRef['kind'] | null
}

export const roomColumns = {
  id: rooms.id,
  name: rooms.name,
  topic: rooms.topic,
  visibility: rooms.visibility,
  previews: rooms.previews,
  createdAt: rooms.createdAt,
  archivedAt: rooms.archivedAt,
}

/** A column for a select from `rooms`. */
export const memberCount = sql`(select count(*) from members as each_ where each_.room_id = rooms.id)`.mapWith(Number)

const byId = eq(rooms.id, param('roomId'))
export const roomById = query((orm) => orm.select().from(rooms).where(byId))
const countedById = query((orm) =>
  orm
    .select({ ...roomColumns, memberCount })
    .from(rooms)
    .where(byId),
)

const joined = (where: SQL | undefined): Query<JoinedRow> =>
  query((orm) =>
    orm
      .select({ ...roomColumns, role: members.role, peerId: users.id, peerName: users.name, peerKind: users.kind })
      .from(members)
      .innerJoin(rooms, eq(rooms.id, members.roomId))
      .leftJoin(users, eq(users.id, members.peerId))
      .where(where),
  )
const allJoined = joined(eq(members.userId, param('userId')))
const oneJoined = joined(ofUserInRoom(members))

export function toRoom({ id, name, topic, visibility, previews, createdAt, archivedAt }: Shown): Room {
  return {
    id,
    name,
    topic,
    visibility,
    previews: previews === 1,
    createdAt: isoTime(createdAt),
    archivedAt: timeOrNull(archivedAt),
  }
}

function toJoined(row: JoinedRow): JoinedRoom {
  const room: JoinedRoom = Object.assign(toRoom(row), { role: row.role })
  if (row.peerId !== null) room.peer = { id: row.peerId, name: row.peerName, kind: row.peerKind } as UserRef
  return room
}

export async function findRoom(from: Reader, roomId: string): Promise<Room | undefined> {
  const row = await roomById.first(from, { roomId })
  return row && toRoom(row)
}

export async function joinedBy(from: Reader, userId: string): Promise<JoinedRoom[]> {
  return (await allJoined(from, { userId })).map(toJoined)
}

export async function findJoined(from: Reader, roomId: string, userId: string): Promise<JoinedRoom | undefined> {
  return (await oneJoined(from, { roomId, userId })).map(toJoined)[0]
}

export async function roomDetail(from: Reader, actor: Actor, roomId: string): Promise<RoomDetail> {
  const { role = null, muted } = await access(from, actor, roomId, 'see')
  const row = (await countedById.first(from, { roomId })) as Shown & { memberCount: number }
  const peer = row.visibility === 'direct' ? (await findJoined(from, roomId, actor.id))?.peer : undefined
  return { ...toRoom(row), role, memberCount: row.memberCount, peer, muted }
}
