import { sql } from 'drizzle-orm'
import type { Actor } from '../platform/actor.js'
import { type Batched, loadBatches, type Sized } from '../platform/batches.js'
import { among, type Reader, selector } from '../platform/database/index.js'
import type { Message } from '../protocol/messages.js'
import type { Context } from './context.js'
import { loadMessages } from './load.js'
import { messages } from './tables.js'

/** The size of a message's row. Neither database reads a long value to tell its length. */
export const storedBytes = sql<number>`(octet_length(${messages.text})
  + coalesce(octet_length(${messages.links}), 0) + coalesce(octet_length(${messages.details}), 0))`

/** For a select from `messages`. A page is listed with these first, and then read a batch at a time. */
export const refColumns = {
  id: messages.id,
  roomId: messages.roomId,
  // The constant stands for ids, the sender, a quote and reactions.
  size: sql<number>`${storedBytes} + 500`,
  detailBytes: sql<number | null>`octet_length(${messages.details})`,
}

export interface MessageRef extends Sized {
  id: string
  roomId: string
  detailBytes: number | null
}

const refsByIds = selector(refColumns, messages, among(messages.id, 'ids'))

/** Adds to each size what extensions store of the message. */
export async function withExtensionSizes(
  { extensions }: Context,
  from: Reader,
  refs: MessageRef[],
): Promise<MessageRef[]> {
  const detailed = new Map(refs.filter((ref) => ref.detailBytes !== null).map((ref) => [ref.id, ref]))
  if (detailed.size === 0) return refs
  for (const extension of extensions) {
    for (const { id, size } of (await extension.sizes?.(from, [...detailed.keys()])) ?? []) {
      const ref = detailed.get(id) as MessageRef
      ref.size += size
    }
  }
  return refs
}

/** The messages that exist among `ids`, in that order, with their whole sizes. */
export async function measure(context: Context, from: Reader, ids: string[]): Promise<MessageRef[]> {
  if (ids.length === 0) return []
  const refs = new Map((await refsByIds(from, { ids: JSON.stringify(ids) })).map((ref) => [ref.id, ref]))
  return withExtensionSizes(
    context,
    from,
    ids.flatMap((id) => refs.get(id) ?? []),
  )
}

export async function loadInOrder(context: Context, from: Reader, refs: MessageRef[]): Promise<Message[]> {
  const loaded = await loadMessages(
    context,
    from,
    refs.map(({ id }) => id),
  )
  return refs.flatMap(({ id }) => loaded.get(id) ?? [])
}

/** These messages in batches, as `toItems` gives them. Each later batch is read only if `actor` still may read it. */
export function loadFor<Item>(
  context: Context,
  from: Reader,
  actor: Actor,
  refs: MessageRef[],
  toItems: (message: Message) => Item | Item[],
): Promise<Batched<Item>> {
  return loadBatches(
    context.db,
    from,
    refs,
    async (now, batch) => (await loadInOrder(context, now, batch)).flatMap(toItems),
    async (now, batch) => {
      for (const roomId of new Set(batch.map((ref) => ref.roomId)))
        await context.rooms.access(now, actor, roomId, 'read')
    },
  )
}
