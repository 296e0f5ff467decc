import { integer, sqliteTable, text } from 'drizzle-orm/sqlite-core'

/** How far each room's log is in the search index. With no row, none of it. The index is in `0000_search.sql`. */
export const searchCursors = sqliteTable('search_cursors', {
  roomId: text().primaryKey(),
  seq: integer().notNull(),
})
