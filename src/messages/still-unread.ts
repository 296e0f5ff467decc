import { and, eq, isNull, lt, type SQL, sql } from 'drizzle-orm'
import { systemUser } from '../accounts/index.js'
import { users } from '../accounts/tables.js'
import type { Dialect } from '../platform/database/driver.js'
import { among, param, query, type Reader, selector } from '../platform/database/index.js'
import { everyone } from '../protocol/mentions.js'
import type { Message } from '../protocol/messages.js'
import { members } from '../rooms/tables.js'
import { mentionedIn } from './mention-counts.js'
import { readMarks, messages as stored, threadFollows } from './tables.js'
import { isFollowing } from './threads/follows.js'

/** Someone to tell of a message. */
export interface UnreadRecipient {
  id: string
  /** Set for the host application's users. */
  sub?: string
}

type Placed = Pick<Message, 'id' | 'seq' | 'threadId' | 'deletedAt'> & { sender: { id: string } }
type Narrow = (dialect: Dialect) => SQL | undefined

const readSeq = sql<number>`coalesce(${readMarks.seq}, 0)`
const recipient = { id: users.id, sub: users.sub, notify: members.notify }
const isActiveMember = and(eq(members.roomId, param('roomId')), eq(users.kind, 'person'), isNull(users.disabledAt))
const membersBehind = (narrow: Narrow) =>
  query((orm, dialect) =>
    orm
      .select({ ...recipient, readSeq })
      .from(members)
      .innerJoin(users, eq(users.id, members.userId))
      .leftJoin(readMarks, and(eq(readMarks.roomId, members.roomId), eq(readMarks.userId, members.userId)))
      .where(and(isActiveMember, narrow(dialect), lt(readSeq, param('seq')))),
  )
const followersBehind = (narrow: Narrow) =>
  query((orm, dialect) =>
    orm
      .select({ ...recipient, readSeq: threadFollows.readSeq })
      .from(threadFollows)
      .innerJoin(members, and(eq(members.roomId, threadFollows.roomId), eq(members.userId, threadFollows.userId)))
      .innerJoin(users, eq(users.id, members.userId))
      .where(
        and(
          eq(threadFollows.threadId, param('threadId')),
          isFollowing,
          isActiveMember,
          narrow(dialect),
          lt(threadFollows.readSeq, param('seq')),
        ),
      ),
  )
const queriesFor = (narrow: Narrow) => ({ inRoom: membersBehind(narrow), inThread: followersBehind(narrow) })
const ofAll = queriesFor(() => undefined)
const ofSome = queriesFor((dialect) => dialect.among(members.userId, 'userIds'))
const detailsByIds = selector(
  { id: stored.id, senderId: stored.senderId, details: stored.details },
  stored,
  among(stored.id, 'ids'),
)

/**
 * The one rule for who should be told of a message outside the chat: the people who are members now, are not disabled,
 * did not send it, have not read it, and whose notification level takes it in. Nobody is told of a deleted message, or
 * of one from linkroom itself.
 * A reply in a thread is for the thread's followers alone, by their mark in it. Those that it mentions are followers.
 *
 * It reads the room's members once, and resolves to a function that answers for any of `messages`, which are of that
 * room. Call it just before telling anyone, with the messages as they are then. `userIds` narrows it to those users.
 */
export async function stillUnread(
  from: Reader,
  roomId: string,
  messages: Placed[],
  userIds?: string[],
): Promise<(message: Placed) => UnreadRecipient[]> {
  const newest = { roomId, seq: Math.max(0, ...messages.map(({ seq }) => seq)) }
  const behind = new Map<string | undefined, Awaited<ReturnType<typeof ofAll.inRoom>>>()
  const { inRoom, inThread } = userIds ? ofSome : ofAll
  for (const threadId of new Set(messages.map((message) => message.threadId))) {
    behind.set(
      threadId,
      await (threadId ? inThread : inRoom)(from, {
        ...newest,
        threadId: threadId ?? null,
        userIds: JSON.stringify(userIds ?? []),
      }),
    )
  }
  const byMention = [...behind.values()].flat().some(({ notify }) => notify === 'mentions')
  const rows = byMention ? await detailsByIds(from, { ids: JSON.stringify(messages.map(({ id }) => id)) }) : []
  const mentioned = new Map(rows.map((row) => [row.id, new Set(mentionedIn(row))]))
  return ({ id: messageId, seq, sender, deletedAt, threadId }) => {
    if (deletedAt || sender.id === systemUser.id) return []
    const named = mentioned.get(messageId)
    return (behind.get(threadId) ?? [])
      .filter((member) => member.readSeq < seq && member.id !== sender.id)
      .filter(
        ({ id, notify }) => notify === null || (notify === 'mentions' && (named?.has(id) || named?.has(everyone))),
      )
      .map(({ id, sub }) => (sub === null ? { id } : { id, sub }))
  }
}
