import { and, count, eq, gt, isNull, lte, sql, sum } from 'drizzle-orm'
import { events } from '../events/tables.js'
import type { Messages } from '../messages/index.js'
import { messages } from '../messages/tables.js'
import { param, query, selector, type Transaction, upserter } from '../platform/database/index.js'
import { rooms } from '../rooms/tables.js'
import { documentBytes, type Row, readDocuments, selectRows, tagsOf } from './documents.js'
import type { Engine, Entry } from './engines/engine.js'
import { recordTimes } from './keys.js'
import { searchCursors } from './tables.js'
import { tokenText } from './tokens.js'

const pageRows = 128
export const pageBytes = 64 * 1024
/** A slice's work is counted in characters. These are what a message and a query cost besides their text. */
export const messageCost = 60
const queryCost = 400

const cursorsOf = query((orm, dialect) =>
  orm
    .select({ roomId: rooms.id, seq: sql<number>`coalesce(${searchCursors.seq}, 0)` })
    .from(rooms)
    .leftJoin(searchCursors, eq(searchCursors.roomId, rooms.id))
    .where(dialect.among(rooms.id, 'ids')),
)
const saveCursors = upserter(searchCursors)
const isCreated = and(
  eq(messages.roomId, param('roomId')),
  gt(messages.seq, param('after')),
  lte(messages.seq, param('upTo')),
  isNull(messages.deletedAt),
)
const isUpdated = and(
  eq(events.roomId, param('roomId')),
  gt(events.seq, param('after')),
  lte(events.seq, param('upTo')),
  eq(events.type, 'message.updated'),
  isNull(messages.deletedAt),
)
const ofEvent = eq(events.messageId, messages.id)
const total = { bytes: sum(documentBytes).mapWith(Number), rows: count() }
const created = query((orm) => selectRows(orm).where(isCreated))
const updated = query((orm) => selectRows(orm).innerJoin(events, ofEvent).where(isUpdated))
const sizeOfCreated = selector(total, messages, isCreated)
const sizeOfUpdated = query((orm) => orm.select(total).from(messages).innerJoin(events, ofEvent).where(isUpdated))

export interface IndexParts {
  engine: Engine
  service: Messages
}

/** The messages that were sent or changed in a stretch of a log. It ends before `upTo` where they are large. */
async function readPage(
  tx: Transaction,
  range: { roomId: string; after: number; upTo: number },
): Promise<{ rows: Row[]; upTo: number; bytes: number }> {
  const span = range.upTo - range.after
  const sent = await sizeOfCreated.first(tx, range)
  const changed = sent?.rows === span ? undefined : await sizeOfUpdated.first(tx, range)
  const bytes = Number(sent?.bytes ?? 0) + Number(changed?.bytes ?? 0)
  if (bytes > pageBytes && span > 1) {
    return readPage(tx, { ...range, upTo: range.after + Math.max(1, Math.floor((span * pageBytes) / bytes)) })
  }
  const rows = [...(sent?.rows ? await created(tx, range) : []), ...(changed?.rows ? await updated(tx, range) : [])]
  return { rows, upTo: range.upTo, bytes }
}

export async function readEntries(service: Messages, tx: Transaction, rows: Row[]): Promise<Entry[]> {
  const documents = await readDocuments(service, tx, rows)
  return documents.map((each) => [each.row.key, `${tokenText(each.text)} ${tagsOf(each)}`])
}

/** Seqs by room id. */
export type Positions = Map<string, number>

/**
 * Indexes these rooms' logs, in order, up to their `targets` or until `budget` is spent. Messages are read as they are
 * now, so indexing a stretch twice does no harm. Resolves to where each room that it got to now stands.
 */
export async function indexSlice(
  { engine, service }: IndexParts,
  tx: Transaction,
  targets: Positions,
  budget: number,
): Promise<Positions> {
  const stored = await cursorsOf(tx, { ids: JSON.stringify([...targets.keys()]) })
  const cursors = new Map(stored.map(({ roomId, seq }) => [roomId, seq]))
  const reached: Positions = new Map()
  // A message that was edited is met more than once.
  const rows = new Map<number, Row>()
  const entries: Entry[] = []
  let left = budget
  for (const [roomId, target] of targets) {
    if (left <= 0) break
    // A room that has been deleted has nothing left to index.
    let after = cursors.get(roomId) ?? target
    while (after < target && left > 0) {
      const page = await readPage(tx, { roomId, after, upTo: Math.min(after + pageRows, target) })
      const fresh = page.rows.filter((row) => !rows.has(row.key) && rows.set(row.key, row))
      const added = await readEntries(service, tx, fresh)
      entries.push(...added)
      // Folding can make a text many times longer than it is stored.
      left -=
        queryCost +
        Math.max(
          page.bytes,
          added.reduce((length, [, words]) => length + words.length, 0),
        )
      after = page.upTo
    }
    reached.set(roomId, after)
  }

  if (entries.length > 0) await engine.put(tx, entries)
  await recordTimes(tx, [...rows.values()])
  const moved = [...reached].filter(([roomId, seq]) => seq !== (cursors.get(roomId) ?? seq))
  await saveCursors(
    tx,
    moved.map(([roomId, seq]) => ({ roomId, seq })),
  )
  return reached
}
