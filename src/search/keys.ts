import { gte, lte, max, min, sql } from 'drizzle-orm'
import { newestKey } from '../messages/index.js'
import { bulkInserter, param, type Reader, selector, type Transaction } from '../platform/database/index.js'
import type { Row } from './documents.js'
import type { KeyRange } from './engines/engine.js'
import { searchTimes as times } from './tables.js'

const keysPerBlock = 1_024

const widenBlocks = bulkInserter(times, (insert) =>
  insert.onConflictDoUpdate({
    target: times.block,
    set: {
      earliest: sql`case when excluded.earliest < ${times.earliest} then excluded.earliest else ${times.earliest} end`,
      latest: sql`case when excluded.latest > ${times.latest} then excluded.latest else ${times.latest} end`,
    },
  }),
)
const blocksBetween = selector(
  { first: min(times.block), last: max(times.block) },
  times,
  gte(times.latest, param('since')),
  lte(times.earliest, param('until')),
)

/** Notes when these messages were sent. This spares every send an index by time, and holds if the clock is set back. */
export async function recordTimes(tx: Transaction, rows: Row[]): Promise<void> {
  const blocks = new Map<number, typeof times.$inferSelect>()
  for (const { key, createdAt } of rows) {
    const block = Math.floor(key / keysPerBlock)
    const { earliest = createdAt, latest = createdAt } = blocks.get(block) ?? {}
    blocks.set(block, { block, earliest: Math.min(earliest, createdAt), latest: Math.max(latest, createdAt) })
  }
  // In one order on every server, so that two cannot deadlock.
  await widenBlocks(
    tx,
    [...blocks.values()].sort((a, b) => a.block - b.block),
  )
}

/** Keys that cover the indexed messages sent between two times. */
export async function keysBetween(from: Reader, since?: number, until?: number): Promise<KeyRange> {
  if (since === undefined && until === undefined) return { from: 0, before: (await newestKey(from)) + 1 }
  const { first, last } = (await blocksBetween.first(from, { since: since ?? 0, until: until ?? 2 ** 53 - 1 })) ?? {}
  return { from: (first ?? 0) * keysPerBlock, before: ((last ?? -1) + 1) * keysPerBlock }
}
