import { nextTurn } from '../../platform/turns.js'
import { asArrival } from '../../protocol/arrival.js'
import type { RoomEvent } from '../../protocol/events.js'
import type { Context } from '../context.js'
import { dropPrivateCards } from './private-cards.js'
import { dropLastReplies } from './threads.js'

/** A streamed message is mirrored when it ends, as a new message. Retention may have taken the message. */
const mirrored = (event: RoomEvent): RoomEvent => (event.type === 'message.updated' && asArrival(event)) || event

/** Seqs this close together are read as one range of the log. */
const maxGap = 20
const maxRange = 200

/**
 * The events at these places in the log, by `ROOM_ID SEQ`. Every message, and so every link card, enters a mirror
 * here: for cards, digests, updates, webhooks and previews alike.
 */
export async function loadEvents(
  { db, messages, links }: Context,
  rows: { roomId: string | null; seq: number }[],
): Promise<Map<string, RoomEvent>> {
  const ranges: { roomId: string; first: number; last: number }[] = []
  const open = new Map<string, (typeof ranges)[number]>()
  for (const { roomId, seq } of rows) {
    if (roomId === null) continue
    const range = open.get(roomId)
    if (range && seq >= range.last && seq - range.last <= maxGap && seq - range.first < maxRange) {
      range.last = seq
      continue
    }
    const next = { roomId, first: seq, last: seq }
    open.set(roomId, next)
    ranges.push(next)
  }
  const wanted = new Set(rows.map(({ roomId, seq }) => `${roomId} ${seq}`))
  const events = new Map<string, RoomEvent>()
  for (const { roomId, first, last } of ranges) {
    for (let after = first - 1; after < last; ) {
      const batch = await messages.eventsAfter(db, roomId, after, last - after)
      for (const event of batch)
        if (wanted.has(`${roomId} ${event.seq}`)) events.set(`${roomId} ${event.seq}`, mirrored(event))
      after = batch.at(-1)?.seq ?? last
      if (rows.length > 1) await nextTurn('mirrors')
    }
  }
  await dropPrivateCards(links, events.values())
  dropLastReplies(events.values())
  return events
}
