import { and, asc, eq, gt, isNull, lte, sql } from 'drizzle-orm'
import { events } from '../events/tables.js'
import type { Messages } from '../messages/index.js'
import { messages } from '../messages/tables.js'
import { bulkInserter, param, query, type Transaction } from '../platform/database/index.js'
import { type Row, readDocuments, selectRows, tagsOf } from './documents.js'
import type { Engine, Entry } from './engines/engine.js'
import { searchCursors } from './tables.js'
import { tokenText } from './tokens.js'

const pageRows = 64
/** A slice's work is counted in characters. These are what a message and a query cost besides their text. */
export const messageCost = 60
const queryCost = 400

const cursorsOf = query((orm, dialect) =>
  orm.select().from(searchCursors).where(dialect.among(searchCursors.roomId, 'ids')),
)
const saveCursors = bulkInserter(searchCursors, (insert) =>
  insert.onConflictDoUpdate({ target: searchCursors.roomId, set: { seq: sql`excluded.seq` } }),
)
const created = query((orm) =>
  selectRows(orm)
    .where(
      and(
        eq(messages.roomId, param('roomId')),
        gt(messages.seq, param('after')),
        lte(messages.seq, param('upTo')),
        isNull(messages.deletedAt),
      ),
    )
    .orderBy(asc(messages.seq)),
)
const updated = query((orm) =>
  selectRows(orm)
    .innerJoin(events, eq(events.messageId, messages.id))
    .where(
      and(
        eq(events.roomId, param('roomId')),
        gt(events.seq, param('after')),
        lte(events.seq, param('upTo')),
        eq(events.type, 'message.updated'),
        isNull(messages.deletedAt),
      ),
    ),
)

/** Seqs by room id. */
export type Positions = Map<string, number>

/**
 * Indexes these rooms' logs, in order, up to their `targets` or until `budget` is spent. Messages are read as they are
 * now, so indexing a stretch twice does no harm. Resolves to where each room that it got to now stands.
 */
export async function indexSlice(
  { engine, service }: { engine: Engine; service: Messages },
  tx: Transaction,
  targets: Positions,
  budget: number,
): Promise<Positions> {
  const stored = await cursorsOf(tx, { ids: JSON.stringify([...targets.keys()]) })
  const cursors = new Map(stored.map(({ roomId, seq }) => [roomId, seq]))
  const reached: Positions = new Map()
  const rows: Row[] = []
  let left = budget
  for (const [roomId, target] of targets) {
    if (left <= 0) break
    let after = cursors.get(roomId) ?? 0
    while (after < target && left > 0) {
      let upTo = Math.min(after + pageRows, target)
      const page = await created(tx, { roomId, after, upTo })
      const onlyNew = page.length === upTo - after
      left -= queryCost
      for (const row of page) {
        rows.push(row)
        left -= messageCost + row.text.length
        if (left > 0) continue
        upTo = row.seq
        break
      }
      for (const row of onlyNew ? [] : await updated(tx, { roomId, after, upTo })) {
        rows.push(row)
        left -= messageCost + row.text.length
      }
      after = upTo
    }
    reached.set(roomId, after)
  }

  // A message that was edited is met more than once.
  const distinct = [...new Map(rows.map((row) => [row.key, row])).values()]
  const documents = await readDocuments(service, tx, distinct)
  const entries = documents.map((each): Entry => [each.row.key, `${tokenText(each.text)} ${tagsOf(each)}`])
  if (entries.length > 0) await engine.put(tx, entries)
  const moved = [...reached].filter(([roomId, seq]) => seq !== cursors.get(roomId))
  await saveCursors(
    tx,
    moved.map(([roomId, seq]) => ({ roomId, seq })),
  )
  return reached
}
