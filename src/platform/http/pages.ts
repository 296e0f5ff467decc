import { finished, Readable } from 'node:stream'
import type { FastifyReply } from 'fastify'
import type { Actor } from '../actor.js'
import type { Batched } from '../batches.js'
import { KeyedLimit } from '../keyed-limit.js'
import { nextTurn } from '../turns.js'

/** Each page that is being sent, and each body that is being read, is held in memory. A user's further requests wait. */
const anySize = new KeyedLimit(32)
const idleMs = 60_000

/** Resolves once the user has few enough unfinished requests. This one counts until it is answered or abandoned. */
export function takeSlot({ id }: Pick<Actor, 'id'>, reply: FastifyReply, slots = anySize): Promise<void> {
  const sent = new Promise<void>((resolve) => {
    // A pipelined response that never got the socket is told nothing when the socket closes.
    const { socket } = reply.request.raw
    const done = (): void => {
      socket.off('close', done)
      resolve()
    }
    socket.setMaxListeners(0)
    socket.once('close', done)
    finished(reply.raw, done)
    if (socket.destroyed) done()
  })
  const slot = new Promise<void>((start) => slots.run(id, () => Promise.all([start(), sent])))
  return slots.count(id) > slots.concurrency ? slot.then(() => nextTurn(id)) : slot
}

/** A body that is made as fast as the client reads it, a piece to a turn. A client that stops reading is dropped. */
export function pacedBody({ id }: Actor, reply: FastifyReply, pieces: AsyncIterable<string>): Readable {
  async function* paced(): AsyncGenerator<Buffer> {
    for await (const piece of pieces) {
      if (piece) yield Buffer.from(piece)
      await nextTurn(id)
    }
  }
  reply.raw.setTimeout?.(idleMs, () => reply.raw.destroy())
  return Readable.from(paced(), { objectMode: false })
}

/**
 * Answers with a JSON object whose `field` is a list. A list of several batches is streamed, and never shortened:
 * clients take a short page for the last one. An error in a later batch breaks the connection.
 */
export async function sendPage<Field extends string, Item, Others extends object>(
  { actor, reply }: { actor: Actor; reply: FastifyReply },
  field: Field,
  read: () => Promise<Batched<Item> & Others>,
): Promise<Record<Field, Item[]> & Omit<Others, keyof Batched<Item>>> {
  await takeSlot(actor, reply)
  const { first, more, ...others } = await read()
  if (!more) return { [field]: first, ...others } as never

  async function* json(later: AsyncIterable<Item[]>): AsyncGenerator<string> {
    let empty = first.length === 0
    yield JSON.stringify({ ...others, [field]: first.splice(0) }).slice(0, -']}'.length)
    for await (const batch of later) {
      if (batch.length === 0) continue
      yield (empty ? '' : ',') + JSON.stringify(batch.splice(0)).slice(1, -1)
      empty = false
    }
    yield ']}'
  }
  reply.type('application/json; charset=utf-8')
  return pacedBody(actor, reply, json(more)) as never
}
