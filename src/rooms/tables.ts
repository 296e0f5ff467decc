import { index, integer, primaryKey, sqliteTable, text } from 'drizzle-orm/sqlite-core'

export const rooms = sqliteTable('rooms', {
  id: text().primaryKey(),
  name: text().notNull(),
  topic: text(),
  visibility: text({ enum: ['private', 'public', 'direct'] }).notNull(),
  previews: integer().notNull(),
  createdAt: integer().notNull(),
  archivedAt: integer(),
})

export const members = sqliteTable(
  'members',
  {
    roomId: text().notNull(),
    userId: text().notNull(),
    role: text({ enum: ['owner', 'moderator', 'member'] }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.roomId, table.userId] }), index('members_by_user').on(table.userId)],
)
