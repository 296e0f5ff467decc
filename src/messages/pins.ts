import { and, count, eq, isNotNull } from 'drizzle-orm'
import type { Actor } from '../platform/actor.js'
import { param, selector } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { changeMessage, refuseDeleted, saveRow } from './change.js'
import type { Context } from './context.js'
import { messages } from './tables.js'

const maxPins = 100

const pinned = and(eq(messages.roomId, param('roomId')), isNotNull(messages.pinnedAt))
const countPins = selector({ pins: count() }, messages, pinned)

export function setPinned(context: Context, actor: Actor, id: string, pin: boolean): Promise<void> {
  return changeMessage(context, { actor, id, need: 'write' }, async (tx, row) => {
    const { roomId } = row
    refuseDeleted(row)
    if (pin === (row.pinnedAt !== null)) return
    if (pin && ((await countPins.first(tx, { roomId }))?.pins ?? 0) >= maxPins) {
      throw new AppError('too_many_pins', { limit: maxPins })
    }
    await saveRow(tx, { ...row, pinnedAt: pin ? tx.now : null })
    await context.events.append(tx, roomId, {
      type: pin ? 'pin.added' : 'pin.removed',
      messageId: id,
      userId: actor.id,
    })
  })
}
