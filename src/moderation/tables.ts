import { index, integer, sqliteTable, text } from 'drizzle-orm/sqlite-core'

export const moderationRecords = sqliteTable(
  'moderation_records',
  {
    key: integer().primaryKey(),
    action: text({ enum: ['mute', 'unmute', 'kick', 'ban', 'unban', 'erase'] }).notNull(),
    /** Null for an erasure. */
    roomId: text(),
    userId: text().notNull(),
    byId: text().notNull(),
    reason: text(),
    until: integer(),
    at: integer().notNull(),
  },
  (table) => [index('moderation_records_by_room').on(table.roomId, table.key)],
)

/** Erasures that have begun and not ended. One takes many transactions, and must outlast a crash between them. */
export const erasures = sqliteTable('erasures', {
  userId: text().primaryKey(),
  byId: text().notNull(),
})
