import { and, isNull, ne } from 'drizzle-orm'
import { everyColumn, param, statement } from '../../platform/database/index.js'
import { AppError } from '../../platform/errors.js'
import { newId } from '../../platform/ids.js'
import type { Context } from '../context.js'
import { lockOf, type Target } from '../destination.js'
import type { Window } from '../platforms/adapter.js'
import { deliveries, parcels } from '../tables.js'
import { type Composed, type Contents, composeDigest, composeOne, drawnFor } from './compose.js'
import { isMergeable, loadItems } from './items.js'
import { readUsage, waitFor } from './pace.js'
import { cardGapMs, choose } from './policy.js'
import { type DeliveryRow, findParcel, inParcel, membersOf, waiting } from './queue.js'
import { failUndrawable, Undrawable } from './undrawable.js'

/** What to do next for a destination. Undefined when its queue is empty. */
export type Step = { parcelId: string } | { waitMs: number } | undefined

const maxDigestEvents = 1_000
/** Fewer events than this never fill a digest. */
const fewEvents = 15
const recheckMs = 500
const again = { waitMs: 0 }

const unbind = statement((orm) => orm.update(deliveries).set({ parcelId: null }).where(inParcel))
// Asked for `status = 'pending'`, SQLite would walk the whole queue by that index and not look up the ids.
const bind = statement((orm, dialect) =>
  orm
    .update(deliveries)
    .set({ parcelId: param('parcelId') })
    .where(
      and(dialect.among(deliveries.id, 'ids', 'bigint'), ne(deliveries.status, 'failed'), isNull(deliveries.parcelId)),
    ),
)
const storeParcel = statement((orm) =>
  orm
    .insert(parcels)
    .values(everyColumn(parcels))
    .onConflictDoUpdate({ target: parcels.id, set: { contents: param('contents') } }),
)

/** Fixes a parcel's members, content and key, unless a member was withdrawn while it was being drawn. */
async function fix({ db }: Context, target: Target, composed: Composed, parcelId = newId()): Promise<Step> {
  const { items, quotedId = null } = composed
  const ids = JSON.stringify(items.map(({ row }) => row.id))
  const contents = JSON.stringify(composed.contents)
  const withdrawn = new AppError('conflict', 'A delivery was withdrawn.')
  try {
    await db.write(
      async (tx) => {
        await unbind(tx, { parcelId })
        if ((await bind(tx, { parcelId, ids })) !== items.length) throw withdrawn
        await storeParcel(tx, { id: parcelId, destinationId: target.id, contents, quotedId, done: '[]', skipped: null })
      },
      [lockOf(target.id)],
    )
    return { parcelId }
  } catch (error) {
    if (error === withdrawn) return again
    throw error
  }
}

/** A parcel keeps its key and members, less deleted messages, even where its content has to be drawn again. */
async function reopen(context: Context, target: Target, parcelId: string): Promise<Step> {
  const contents = (await findParcel.first(context.db, { parcelId }))?.contents
  if (contents && (JSON.parse(contents) as Contents).drawnFor === drawnFor(target)) return { parcelId }
  const members = (await membersOf(context.db, { parcelId })).filter(({ status }) => status === 'pending')
  const items = await loadItems(context, target, members)
  if (!items[0]) return again
  const composing = items.every(isMergeable)
    ? composeDigest(context, target, items)
    : composeOne(context, target, items[0])
  return fix(context, target, await composing, parcelId)
}

function takeWhile<T>(list: T[], holds: (each: T) => boolean): T[] {
  const end = list.findIndex((each) => !holds(each))
  return end < 0 ? list : list.slice(0, end)
}

/** Makes the next card or digest of the queue, at the last moment, so that it takes in all that has arrived. */
export async function nextStep(context: Context, target: Target): Promise<Step> {
  try {
    return await planStep(context, target)
  } catch (error) {
    if (!(error instanceof Undrawable)) throw error
    await failUndrawable(context, target, error)
    return again
  }
}

async function planStep(context: Context, target: Target): Promise<Step> {
  const { db } = context
  const queue = (limit: number): Promise<DeliveryRow[]> => waiting(db, { destinationId: target.id, limit })
  const [head] = await queue(1)
  if (!head) return undefined
  const { windows } = context.adapters[target.kind]
  const usage = await readUsage(db, target.robot)
  const waitMs = waitFor(usage, windows, Date.now())
  if (waitMs > 0) return { waitMs }
  if (head.parcelId) return reopen(context, target, head.parcelId)

  const [first] = await loadItems(context, target, [head])
  if (first && !isMergeable(first)) return fix(context, target, await composeOne(context, target, first))
  // A clock that was set back must not hold the queue.
  const sinceLast = Math.abs(Date.now() - (target.lastSentAt ?? 0))
  if (first && sinceLast < cardGapMs) return { waitMs: cardGapMs - sinceLast }

  const rows = takeWhile(await queue(head.maxGroup ?? maxDigestEvents), (row) => row.parcelId === null)
  const items = (await loadItems(context, target, rows)).filter(isMergeable)
  if (!first || items.length === 0) return again
  if (head.maxGroup) return fix(context, target, await composeDigest(context, target, items))

  const alone = items.map(({ type }) => type.alone === true)
  const { count, gapMs } = choose(alone, usage, windows.at(-1) as Window, Date.now())
  const early = sinceLast < gapMs ? { waitMs: Math.min(gapMs - sinceLast, recheckMs) } : undefined
  if (early && count < fewEvents) return early
  const composed = await composeDigest(context, target, items.slice(0, count))
  const full = composed.items.length < count || rows.length === maxDigestEvents
  return early && !full ? early : fix(context, target, composed)
}
