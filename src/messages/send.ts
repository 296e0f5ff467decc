import { Histogram } from 'prom-client'
import type { Transaction } from '../platform/database/index.js'
import type { AppError } from '../platform/errors.js'
import type { Link } from '../protocol/links.js'
import { cardChoices, plainLinks, withCards } from './cards.js'
import type { Context, Sending } from './context.js'
import { findOriginal, type Sent } from './copies.js'
import { isExtended, type Ready, storeMessages } from './store.js'
import { checkText } from './text.js'

export type Send = (actor: Sending['actor'], roomId: string, draft: Sending['draft']) => Promise<Sent>

/** The one way in for a message: validate, find links, resolve their cards, commit. */
export function createSend(context: Context): Send {
  const { db, rooms, extensions } = context
  const limit = context.rateLimit({ of: 'messages', burst: 3_000, perSecond: 50 })
  const latency = new Histogram({
    name: 'linkroom_send_seconds',
    help: "From a message's arrival to its commit, the wait for cards included",
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 1, 2.1, 5],
    registers: [context.metrics],
  })
  const storeBatch = (tx: Transaction, batch: Ready[]): Promise<(Sent | AppError)[]> =>
    storeMessages(context, tx, batch)
  // A batch is checked as a whole before it is stored, and two messages must not both pass the check for one upload.
  const storeEach: typeof storeBatch = async (tx, batch) => {
    const results: (Sent | AppError)[] = []
    for (const ready of batch) results.push(...(await storeBatch(tx, [ready])))
    return results
  }
  const store = ({ actor, roomId, draft }: Sending, links: Link[]): Promise<Sent> =>
    db.writeBatched(draft.fileIds ? storeEach : storeBatch, { actor, roomId, draft, links }, [roomId])

  /** For each sender and room with messages that wait: settles once the last of them has joined the writer's queue. */
  const lanes = new Map<string, Promise<unknown>>()
  const laneOf = ({ actor, roomId }: Sending): string => `${actor.id} ${roomId}`

  async function resolveCards(sending: Sending, links: Link[]): Promise<Link[]> {
    const { actor, roomId, draft } = sending
    if (links.length === 0 || draft.preview === false) return links
    // No site is asked on behalf of a stranger, or again for a copy.
    const { previews } = await rooms.access(db, actor, roomId, 'read')
    if (!previews || (await findOriginal(context, db, sending))) return links
    // The fetch comes before the write: a slow site must never hold the lock.
    return withCards(context.links, draft.text, links, cardChoices(draft))
  }

  /** A sender's messages resolve together; only their commits to a room wait for one another. */
  function storeInTurn(sending: Sending, links: Link[]): Promise<Sent> {
    const lane = laneOf(sending)
    const resolving = resolveCards(sending, links)
    return new Promise((resolve) => {
      const queued = Promise.allSettled([resolving, lanes.get(lane)]).then(([cards]) => {
        resolve(cards.status === 'fulfilled' ? store(sending, cards.value) : Promise.reject(cards.reason))
        if (lanes.get(lane) === queued) lanes.delete(lane)
      })
      lanes.set(lane, queued)
    })
  }

  return async (actor, roomId, draft) => {
    const arrived = performance.now()
    const sending = { actor, roomId, draft }
    checkText(draft.text, isExtended(draft))
    limit(actor.id)
    for (const extension of extensions) extension.guard?.(sending)
    const links = plainLinks(draft.text)
    const waits = links.length > 0 || (lanes.size > 0 && lanes.has(laneOf(sending)))
    const sent = await (waits ? storeInTurn(sending, links) : store(sending, links))
    latency.observe((performance.now() - arrived) / 1000)
    return sent
  }
}
