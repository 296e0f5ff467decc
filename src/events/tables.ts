import { sql } from 'drizzle-orm'
import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core'

/** A row refers to its message and its people by id, and copies neither text nor names. */
export const events = sqliteTable(
  'events',
  {
    roomId: text().notNull(),
    seq: integer().notNull(),
    type: text().notNull(),
    /** Set for the types that carry `message`. */
    messageId: text(),
    /** The event's other fields, as JSON. */
    data: text(),
    at: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.roomId, table.seq] }),
    // Every event that carries a message, but for `message.created`.
    index('events_message_changes').on(table.messageId).where(sql`message_id is not null and data is not null`),
  ],
)

/** One row, `epoch`. It changes when a backup is restored, since seqs are then given out a second time. */
export const logState = sqliteTable('log_state', {
  name: text().primaryKey(),
  value: text().notNull(),
})
