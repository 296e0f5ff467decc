import { and, eq } from 'drizzle-orm'
import { param, query, type Reader } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import type { Message } from '../protocol/messages.js'
import type { Context, Sending } from './context.js'
import { selectMessages, wholeMessage } from './load.js'
import { messages } from './tables.js'

export interface Sent {
  message: Message
  /** False when `message` is an earlier one with the same `clientId`. */
  created: boolean
}

const rowByClientId = query((orm) =>
  selectMessages(orm).where(
    and(
      eq(messages.clientId, param('clientId')),
      eq(messages.senderId, param('senderId')),
      eq(messages.roomId, param('roomId')),
    ),
  ),
)

/** The stored message of which this one is a copy. */
export async function findOriginal(
  context: Context,
  from: Reader,
  { actor, roomId, draft }: Sending,
): Promise<Sent | undefined> {
  if (!draft.clientId) return undefined
  const row = await rowByClientId.first(from, { clientId: draft.clientId, senderId: actor.id, roomId })
  return row && { message: await wholeMessage(context, from, row), created: false }
}

/** A copy of a stored message is acknowledged, though it would be refused if it were new, while its sender may read it. */
export async function originalOr(
  refusal: AppError,
  context: Context,
  from: Reader,
  sending: Sending,
): Promise<Sent | AppError> {
  try {
    await context.rooms.access(from, sending.actor, sending.roomId, 'read')
  } catch (error) {
    if (error instanceof AppError) return refusal
    throw error
  }
  return (await findOriginal(context, from, sending)) ?? refusal
}
