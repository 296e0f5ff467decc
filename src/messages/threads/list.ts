import { and, desc, eq, gt, lt, type SQL, sql } from 'drizzle-orm'
import type { Actor } from '../../platform/actor.js'
import type { Batched } from '../../platform/batches.js'
import { among, param, query, selector } from '../../platform/database/index.js'
import type { QueryOf } from '../../protocol/routes.js'
import type { FollowedThread } from '../../protocol/threads.js'
import { members } from '../../rooms/tables.js'
import type { Context } from '../context.js'
import { defaultPageSize } from '../history.js'
import { loadFor, measure } from '../sizes.js'
import { threadFollows as follows, threads } from '../tables.js'
import { isFollowing, unreadReplies } from './follows.js'

const followed = (inRooms: SQL | undefined) =>
  query((orm) =>
    orm
      .select({ id: threads.id, lastReplyId: threads.lastReplyId })
      .from(members)
      // A cross join keeps SQLite to this order, which starts from the user's own rooms.
      .crossJoin(follows)
      .crossJoin(threads)
      .where(
        and(
          eq(members.userId, param('userId')),
          inRooms,
          eq(follows.roomId, members.roomId),
          eq(follows.userId, members.userId),
          isFollowing,
          eq(threads.id, follows.threadId),
          lt(threads.lastReplyId, param('before')),
          gt(threads.lastReplySeq, sql`${follows.readSeq} * ${param('unreadOnly')}`),
        ),
      )
      .orderBy(desc(threads.lastReplyId))
      .limit(sql.placeholder('limit')),
  )
const inAllRooms = followed(undefined)
const inOneRoom = followed(eq(members.roomId, param('roomId')))
const unreadIn = selector(
  { id: follows.threadId, readSeq: follows.readSeq, unreadCount: unreadReplies },
  follows,
  among(follows.threadId, 'ids'),
  'userId',
)

/** Sorts after every id, in any collation. */
const afterAllIds = 'z'.repeat(23)

export function listThreads(
  context: Context,
  actor: Actor,
  { roomId, unread, before = afterAllIds, limit = defaultPageSize }: QueryOf<'GET /api/threads'>,
): Promise<Batched<FollowedThread> & { next: string | null }> {
  return context.db.snapshot(async (from) => {
    if (roomId) await context.rooms.access(from, actor, roomId, 'read')
    const params = { userId: actor.id, roomId: roomId ?? null, before, unreadOnly: unread ? 1 : 0, limit: limit + 1 }
    const found = await (roomId ? inOneRoom : inAllRooms)(from, params)
    const ids = found.slice(0, limit).map(({ id }) => id)
    const counted = await unreadIn(from, { ids: JSON.stringify(ids), userId: actor.id })
    const states = new Map(counted.map(({ id, ...state }) => [id, state]))
    const page = await loadFor(context, from, actor, await measure(context, from, ids), (root) => {
      const state = states.get(root.id)
      return state ? { root, following: true, ...state } : []
    })
    return { ...page, next: (found.length > limit && found[limit - 1]?.lastReplyId) || null }
  })
}
