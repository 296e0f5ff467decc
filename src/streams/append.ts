import type { Actor } from '../platform/actor.js'
import { AppError } from '../platform/errors.js'
import { limits } from '../protocol/limits.js'
import type { Append, Appended } from '../protocol/streams.js'
import { type Context, ownMessage, refuseUnfinished, requireStreamer } from './context.js'
import type { OpenStream } from './open-streams.js'

export function createAppend(context: Context): (actor: Actor, id: string, append: Append) => Promise<Appended> {
  const { db, bus, rooms, open, saver } = context
  const limit = context.rateLimit({ of: 'appends', burst: 50_000, perSecond: 20_000 })
  /** When the sender's right to write was last read. Appends that arrived before then share that read. */
  const checkedAt = new WeakMap<OpenStream, number>()

  /** For a stream that has ended, or is another user's. Only a repeat of finished text succeeds. */
  async function afterEnd(actor: Actor, id: string, { offset, text }: Append): Promise<Appended> {
    const message = await ownMessage(context, actor, id)
    refuseUnfinished(message)
    if (offset + text.length > message.text.length) throw new AppError('not_streaming')
    return { length: message.text.length }
  }

  /** Adds the text in memory. Undefined where `actor` has no such open stream. */
  async function take(actor: Actor, id: string, append: Append, arrived: number): Promise<OpenStream | undefined> {
    const { offset, text, keepAlive } = append
    const known = open.byId.get(id)
    const stream = bus.shared && (!known || offset > known.text.length) ? await open.load(id) : known
    if (stream?.senderId !== actor.id) return undefined
    requireStreamer(actor)
    if ((checkedAt.get(stream) ?? -1) < arrived) {
      const now = performance.now()
      await rooms.access(db, actor, stream.roomId, 'write')
      checkedAt.set(stream, now)
    }
    if (!open.byId.has(id)) return undefined
    refuseUnfinished({ cutOff: stream.cutOff ?? undefined })
    stream.abandonedAt = undefined

    const { length } = stream.text
    if (offset > length) throw new AppError('stream_gap', { length, offset })
    if (offset < length && !stream.text.startsWith(text.slice(0, length - offset), offset)) {
      throw new AppError('stream_mismatch', { length, offset })
    }
    const end = offset + text.length
    if (end > limits.textLength) throw new AppError('text_too_long', { length: end, limit: limits.textLength })
    if (end <= length && !keepAlive) return stream
    stream.text += text.slice(length - offset)
    stream.activeAt = Date.now()
    saver.note(stream)
    if (!bus.shared) open.onText(stream.roomId)
    return stream
  }

  return async (actor, id, append) => {
    limit(actor.id)
    const arrived = performance.now()
    const stream = await context.inOrder(id, () => take(actor, id, append, arrived))
    if (!stream) return afterEnd(actor, id, append)
    const { length } = stream.text
    if (bus.shared && (stream.savedLength < length || append.keepAlive)) {
      await saver.save()
      if (stream.savedLength < length) {
        refuseUnfinished({ cutOff: stream.cutOff ?? undefined })
        return afterEnd(actor, id, append)
      }
    }
    return { length }
  }
}
