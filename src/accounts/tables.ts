import { index, integer, sqliteTable, text, uniqueIndex } from 'drizzle-orm/sqlite-core'

export const users = sqliteTable(
  'users',
  {
    id: text().primaryKey(),
    name: text().notNull(),
    /** `foldName(name)`, by which mentions find a user. */
    nameKey: text().notNull(),
    kind: text({ enum: ['person', 'bot'] }).notNull(),
    admin: integer().notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [index('users_by_name').on(table.nameKey)],
)

export const tokens = sqliteTable(
  'tokens',
  {
    id: text().primaryKey(),
    hash: text().notNull(),
    userId: text().notNull(),
    createdAt: integer().notNull(),
  },
  (table) => [uniqueIndex('tokens_by_hash').on(table.hash)],
)
