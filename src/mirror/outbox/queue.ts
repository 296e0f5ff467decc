import { and, asc, count, eq, getTableName, min, ne, type SQL, sql } from 'drizzle-orm'
import { sqliteTable } from 'drizzle-orm/sqlite-core'
import type { Dialect } from '../../platform/database/driver.js'
import { bulkInserter, param, query, statement, type Transaction } from '../../platform/database/index.js'
import { deliveries, newDeliveryColumns, parcels } from '../tables.js'

export type DeliveryRow = typeof deliveries.$inferSelect

/** The `eventType` of the report of deliveries that waited too long. */
export const expiryReport = 'deliveries.expired'

export const hasStatus = (status: DeliveryRow['status']): SQL => sql`${deliveries.status} = ${sql.raw(`'${status}'`)}`
export const toDestination = eq(deliveries.destinationId, param('destinationId'))
export const inParcel = eq(deliveries.parcelId, param('parcelId'))
export const thisParcel = eq(parcels.id, param('parcelId'))

const newDeliveries = sqliteTable(getTableName(deliveries), newDeliveryColumns())
export type NewDelivery = typeof newDeliveries.$inferSelect
export const insertDeliveries = bulkInserter(newDeliveries)

/** A destination's queue, from its head. */
export const waiting = query((orm) =>
  orm
    .select()
    .from(deliveries)
    .where(and(toDestination, hasStatus('pending')))
    .orderBy(asc(deliveries.id))
    .limit(sql.placeholder('limit')),
)

export const membersOf = query((orm) => orm.select().from(deliveries).where(inParcel).orderBy(asc(deliveries.id)))
export const findParcel = query((orm) => orm.select().from(parcels).where(thisParcel))
export const deleteParcel = statement((orm) => orm.delete(parcels).where(thisParcel))

/** How many deliveries of one status each destination has, and since when. */
export const tally = query((orm) =>
  orm
    .select({ destinationId: deliveries.destinationId, count: count(), oldest: min(deliveries.since) })
    .from(deliveries)
    .where(eq(deliveries.status, param('status')))
    .groupBy(deliveries.destinationId),
)

const emptyParcels = statement((orm, dialect) =>
  orm.update(parcels).set({ contents: null }).where(dialect.among(parcels.id, 'ids')),
)

/** A write that removes the unsent deliveries that `which` picks, and their content from any parcel. */
function withdrawal(which: (dialect: Dialect) => SQL): (tx: Transaction, ids: (string | number)[]) => Promise<void> {
  const remove = query((orm, dialect) =>
    orm
      .delete(deliveries)
      .where(and(which(dialect), ne(deliveries.status, 'sent')))
      .returning({ parcelId: deliveries.parcelId }),
  )
  return async (tx, ids) => {
    const removed = await remove(tx, { ids: JSON.stringify(ids) })
    const parcelIds = [...new Set(removed.flatMap(({ parcelId }) => parcelId ?? []))]
    if (parcelIds.length > 0) await emptyParcels(tx, { ids: JSON.stringify(parcelIds) })
  }
}

export const withdrawByIds = withdrawal((dialect) => dialect.among(deliveries.id, 'ids', 'bigint'))
export const withdrawByMirrors = withdrawal((dialect) => dialect.among(deliveries.mirrorId, 'ids'))
const withdrawByMessages = withdrawal((dialect) => dialect.among(deliveries.messageId, 'ids'))
const emptyQuoting = statement((orm, dialect) =>
  orm.update(parcels).set({ contents: null }).where(dialect.among(parcels.quotedId, 'ids')),
)

/** Deleted messages leave the outbox, with every copy of their text. */
export async function eraseMessages(tx: Transaction, messageIds: string[]): Promise<void> {
  await withdrawByMessages(tx, messageIds)
  await emptyQuoting(tx, { ids: JSON.stringify(messageIds) })
}
