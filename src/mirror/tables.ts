import { sql } from 'drizzle-orm'
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core'
import { destinationKinds } from '../protocol/destinations.js'

export const destinations = sqliteTable('destinations', {
  id: text().primaryKey(),
  name: text().notNull(),
  kind: text({ enum: destinationKinds }).notNull(),
  origin: text().notNull(),
  /** The URL and the secret, encrypted. */
  sealed: text().notNull(),
  /** Names the pace that it shares with other destinations for the same robot or app. */
  robot: text().notNull(),
  /** `DestinationOptions`, as JSON. */
  options: text().notNull(),
  pausedBy: text({ enum: ['administrator', 'fault'] }),
  /** The payload that met the fault. It goes first when the destination resumes. */
  stoppedAt: text(),
  /** No call is made before `notBefore`; `waitsFor` says why. */
  notBefore: integer().notNull(),
  waitsFor: text({ enum: ['throttled', 'retrying'] }),
  /** When that wait began. If this is in the future, the clock was set back, and the wait is over. */
  waitingSince: integer(),
  /** How many times it has backed off since a call last succeeded. */
  backoffs: integer('strikes').notNull(),
  error: text(),
  lastSentAt: integer(),
  /** Among several servers, the one that is delivering. */
  leaseOwner: text(),
  leaseUntil: integer().notNull(),
  createdAt: integer().notNull(),
})

export const mirrors = sqliteTable(
  'mirrors',
  {
    id: text().primaryKey(),
    roomId: text().notNull(),
    destinationId: text().notNull(),
    /** `events`, `filter` and `mention`, as JSON. */
    rule: text().notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [index('mirrors_by_room').on(table.roomId)],
)

/** The columns that a delivery is given when it is queued. The database fills in the others. */
export const newDeliveryColumns = () => ({
  destinationId: text().notNull(),
  /** Null for a personal notice or a report. */
  mirrorId: text(),
  roomId: text(),
  /** The event's seq. In a report of expired deliveries, which has no room, their number. */
  seq: integer().notNull(),
  eventType: text().notNull(),
  messageId: text(),
  /**
   * - `send`: to the destination.
   * - `follow`: the same, but only if the message itself went there.
   * - `update`: as a change to the sent cards that show the message. It yields to the other modes.
   * - `personal`: to the users whom the message's task names.
   */
  mode: text({ enum: ['send', 'follow', 'update', 'personal'] }).notNull(),
  createdAt: integer().notNull(),
  /** When it took its status. */
  since: integer().notNull(),
})

/** The outbox: one row for each event and destination. It points into the room's log and holds no text. */
export const deliveries = sqliteTable(
  'deliveries',
  {
    id: integer().primaryKey({ autoIncrement: true }),
    ...newDeliveryColumns(),
    status: text({ enum: ['pending', 'sent', 'failed'] })
      .notNull()
      .default('pending'),
    payloadId: text('parcel_id'),
    /** Set when a digest that held it was refused: the most deliveries that may share its next one. */
    maxGroup: integer(),
    /** 1 if its text was cut to fit the card. */
    shortened: integer(),
    attempts: integer().notNull().default(0),
    error: text(),
    /** The last refused attempts, as JSON. */
    history: text(),
    /** For a webhook, after a failure: its room waits until this time, and other rooms go on. */
    retryAt: integer(),
    /** In a `message.unread` that is not yet sent: the ids of the users to tell, as JSON. */
    userIds: text(),
  },
  (table) => [
    index('deliveries_queue').on(table.destinationId, table.status, table.id),
    index('deliveries_by_room').on(table.destinationId, table.roomId, table.id).where(sql`status = 'pending'`),
    index('deliveries_by_age').on(table.status, table.since),
    index('deliveries_by_message').on(table.messageId),
    index('deliveries_by_parcel').on(table.payloadId).where(sql`parcel_id is not null`),
  ],
)

/** A card, digest or webhook body, stored before its first attempt and removed once sent. Its id is the idempotency key. */
export const payloads = sqliteTable('parcels', {
  id: text().primaryKey(),
  destinationId: text().notNull(),
  /** `Contents`, as JSON. Null once a message in it is deleted: it is then drawn again from what remains. */
  contents: text(),
  /** A message that the contents quote. */
  quotedId: text(),
  /** The recipients that already have it, as JSON. */
  done: text().notNull(),
  /** What the platform said of recipients that it skipped in those calls. */
  skipped: text(),
})

/** For each mirror with `message.unread`, the rooms that have messages which are not yet old enough to look at. */
export const unreadCursors = sqliteTable(
  'unread_cursors',
  {
    mirrorId: text().notNull(),
    roomId: text().notNull(),
    /** Messages up to this seq have been looked at. */
    afterSeq: integer().notNull(),
    /** The messages among those that stand for the room's current bursts, with spaces between. */
    earlierIds: text(),
    dueAt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.mirrorId, table.roomId] }), index('unread_cursors_by_time').on(table.dueAt)],
)

/** The cards that a Lark app has sent and can still change. */
export const sentCards = sqliteTable(
  'sent_cards',
  {
    messageId: text().notNull(),
    destinationId: text().notNull(),
    cardId: text().notNull(),
    /** The chat or person that has it, on a platform with threads. */
    recipientId: text(),
    /** Null on the message's own card. On any other that shows its text, the payload whose deliveries made the card. */
    payloadId: text(),
    sentAt: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.messageId, table.destinationId, table.cardId] }),
    index('sent_cards_by_card').on(table.cardId),
    index('sent_cards_by_age').on(table.sentAt),
  ],
)

export const paces = sqliteTable('paces', {
  key: text().primaryKey(),
  /** When its recent calls ended, as JSON. A call in flight has a time in the future. */
  calls: text().notNull(),
  heldUntil: integer().notNull(),
})

/** The incidents that have been reported and are not yet over. */
export const incidents = sqliteTable(
  'mirror_troubles',
  {
    destinationId: text().notNull(),
    /** Empty, except in the rows of release 0.1.0. */
    roomId: text().notNull(),
    /** The code of its notice. */
    kind: text().notNull(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.destinationId, table.roomId, table.kind] })],
)
