import { eq, type SQL, sql } from 'drizzle-orm'
import { users } from '../accounts/tables.js'
import { type Actor, userRef } from '../platform/actor.js'
import { dataField } from '../platform/custom-data.js'
import { finder, param, type Query, query, type Reader, selector } from '../platform/database/index.js'
import { isoTime, timeOrNull } from '../platform/time.js'
import type { UserRef } from '../protocol/common.js'
import type { JoinedRoom, ListedRoom, Role, Room, RoomDetail } from '../protocol/rooms.js'
import { access, ofUserInRoom, peerState } from './access.js'
import { findPeople } from './people.js'
import { members, rooms } from './tables.js'

export type RoomRow = typeof rooms.$inferSelect
type Shown = Omit<RoomRow, 'nameKey' | 'pair'>

interface JoinedRow extends Shown {
  role: Role
  hiddenAtSeq: number | null
  notify: Exclude<JoinedRoom['notify'], undefined> | null
  peerId: string | null
  peerName: string | null
  peerKind: UserRef['kind'] | null
  peerAvatar: string | null
}

export const roomColumns = {
  id: rooms.id,
  name: rooms.name,
  topic: rooms.topic,
  visibility: rooms.visibility,
  previews: rooms.previews,
  externalKey: rooms.externalKey,
  data: rooms.data,
  createdAt: rooms.createdAt,
  archivedAt: rooms.archivedAt,
  retentionDays: rooms.retentionDays,
  mentionAll: rooms.mentionAll,
}

/** The columns of a `ListedRoom` for the user `userId`, but for their role. */
export const listedColumns = {
  ...roomColumns,
  memberCount: sql`(select count(*) from members as each_ where each_.room_id = rooms.id)`.mapWith(Number),
  ownerId: sql<string | null>`(select owner_.user_id from members as owner_ join users on users.id = owner_.user_id
    where owner_.room_id = rooms.id and owner_.role = 'owner' and users.disabled_at is null
    order by owner_.joined_at, owner_.user_id limit 1)`,
  bans: sql`(select count(*) from bans where bans.room_id = rooms.id and bans.user_id = ${param('userId')})`.mapWith(
    Number,
  ),
}

export interface ListedRow extends Shown {
  role: Role | null
  memberCount: number
  ownerId: string | null
  bans: number
}

const byId = eq(rooms.id, param('roomId'))
export const roomById = finder(rooms, byId)
const listedById = selector(listedColumns, rooms, byId)

const joined = (where: SQL | undefined): Query<JoinedRow> =>
  query((orm) =>
    orm
      .select({
        ...roomColumns,
        role: members.role,
        hiddenAtSeq: members.hiddenAtSeq,
        notify: members.notify,
        peerId: users.id,
        peerName: users.name,
        peerKind: users.kind,
        peerAvatar: users.avatar,
      })
      .from(members)
      .innerJoin(rooms, eq(rooms.id, members.roomId))
      .leftJoin(users, eq(users.id, members.peerId))
      .where(where),
  )
const allJoined = joined(eq(members.userId, param('userId')))
const oneJoined = joined(ofUserInRoom(members))

export function toRoom(row: Shown): Room {
  const { id, name, topic, visibility, previews, externalKey, retentionDays, mentionAll, createdAt, archivedAt } = row
  return {
    id,
    name,
    topic,
    visibility,
    previews: previews === 1,
    ...(externalKey !== null && { externalKey }),
    ...(retentionDays !== null && { retentionDays }),
    ...(mentionAll !== null && { mentionAll }),
    ...dataField(row.data),
    createdAt: isoTime(createdAt),
    archivedAt: timeOrNull(archivedAt),
  }
}

function toJoined(row: JoinedRow): JoinedRoom {
  const room: JoinedRoom = Object.assign(toRoom(row), { role: row.role })
  if (row.peerId !== null)
    room.peer = userRef({ id: row.peerId, name: row.peerName, kind: row.peerKind, avatar: row.peerAvatar } as UserRef)
  if (row.notify !== null) room.notify = row.notify
  if (row.hiddenAtSeq !== null) room.hiddenAtSeq = row.hiddenAtSeq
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

export async function toListed(from: Reader, actor: Actor, rows: ListedRow[]): Promise<ListedRoom[]> {
  const owners = await findPeople(
    from,
    actor,
    rows.flatMap(({ ownerId }) => ownerId ?? []),
  )
  return rows.map((row) => ({
    // Anyone may list a public room, but the host application's fields are for its members.
    ...toRoom(row.role || actor.admin ? row : { ...row, externalKey: null, data: null }),
    role: row.role,
    memberCount: row.memberCount,
    owner: owners.find(({ id }) => id === row.ownerId),
    banned: row.bans > 0 || undefined,
  }))
}

export async function roomDetail(from: Reader, actor: Actor, roomId: string): Promise<RoomDetail> {
  const { role = null, muted } = await access(from, actor, roomId, 'see')
  const row = { ...(await listedById.first(from, { roomId, userId: actor.id })), role } as ListedRow
  const detail = { ...((await toListed(from, actor, [row]))[0] as ListedRoom), muted }
  if (row.visibility !== 'direct') return detail
  const peer = (await findJoined(from, roomId, actor.id))?.peer
  return { ...detail, peer, peerState: await peerState(from, roomId, actor.id) }
}
