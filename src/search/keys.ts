import { asc, gte } from 'drizzle-orm'
import { newestKey } from '../messages/index.js'
import { messages } from '../messages/tables.js'
import { param, query, type Reader } from '../platform/database/index.js'
import type { KeyRange } from './engines/engine.js'

/** Keys follow time only roughly: servers' commits interleave, and clocks are set back. */
const slack = 500

const firstFrom = query((orm) =>
  orm
    .select({ createdAt: messages.createdAt })
    .from(messages)
    .where(gte(messages.key, param('key')))
    .orderBy(asc(messages.key))
    .limit(1),
)

/** Keys that cover the messages sent between two times. Bisection spares every send an index by time. */
export async function keysBetween(from: Reader, since?: number, until?: number): Promise<KeyRange> {
  const end = (await newestKey(from)) + 1
  async function firstKeyAt(time: number): Promise<number> {
    let [low, high] = [0, end]
    while (low < high) {
      const key = Math.floor((low + high) / 2)
      if (((await firstFrom.first(from, { key }))?.createdAt ?? time) < time) low = key + 1
      else high = key
    }
    return low
  }
  return {
    from: since === undefined ? 0 : (await firstKeyAt(since)) - slack,
    before: until === undefined ? end : (await firstKeyAt(until + 1)) + slack,
  }
}
