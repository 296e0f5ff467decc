import { and, countDistinct, eq } from 'drizzle-orm'
import type { Actor } from '../platform/actor.js'
import { deleter, inserter, param, query, selector, type Transaction } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { changeMessage, refuseDeleted } from './change.js'
import type { Context } from './context.js'
import { reactions } from './tables.js'

const maxKinds = 50
// biome-ignore lint/complexity/useRegexLiterals: a literal with the v flag needs a newer compile target.
const oneEmoji = new RegExp('^\\p{RGI_Emoji}$', 'v')

const ofKind = and(eq(reactions.messageId, param('messageId')), eq(reactions.emoji, param('emoji')))
const insertReaction = inserter(reactions)
const deleteReaction = deleter(reactions, ofKind, 'userId')
const anyOfKind = query((orm) => orm.select().from(reactions).where(ofKind).limit(1))
const countKinds = selector({ kinds: countDistinct(reactions.emoji) }, reactions, 'messageId')

/** Keyboards differ on the variation selector; `❤` and `❤️` are one reaction. */
function standardEmoji(typed: string): string {
  const bare = typed.replaceAll('\ufe0f', '')
  const emoji = [bare, `${bare}\ufe0f`, typed].find((form) => oneEmoji.test(form))
  if (!emoji) throw new AppError('bad_reaction', { typed })
  return emoji
}

export async function storeReaction(
  { events }: Context,
  tx: Transaction,
  roomId: string,
  reaction: typeof reactions.$inferSelect,
  present: boolean,
): Promise<void> {
  if (await (present ? insertReaction : deleteReaction)(tx, reaction)) {
    await events.append(tx, roomId, { type: present ? 'reaction.added' : 'reaction.removed', ...reaction })
  }
}

export async function setReaction(
  context: Context,
  actor: Actor,
  id: string,
  typed: string,
  present: boolean,
): Promise<void> {
  const reaction = { messageId: id, emoji: standardEmoji(typed), userId: actor.id }
  await changeMessage(context, { actor, id, need: 'write' }, async (tx, row) => {
    refuseDeleted(row)
    if (
      present &&
      !(await anyOfKind.first(tx, reaction)) &&
      ((await countKinds.first(tx, reaction))?.kinds ?? 0) >= maxKinds
    ) {
      throw new AppError('too_many_reactions', { limit: maxKinds })
    }
    await storeReaction(context, tx, row.roomId, reaction, present)
  })
}
