import { join } from 'node:path'
import Sqlite from 'better-sqlite3'

const db = new Sqlite(join(process.env.LINKROOM_DATA_DIR, 'chat.db'))
db.pragma('journal_mode = WAL')
db.pragma(`synchronous = ${process.env.SYNCHRONOUS ?? 'FULL'}`)
db.exec(`
  create table messages (
    id integer primary key, room_id text not null, sender text not null,
    client_id text unique, text text not null, created_at text not null
  );
  create index messages_by_room on messages (room_id, id);
`)
const insert = db.prepare('insert into messages (room_id, sender, client_id, text, created_at) values (?, ?, ?, ?, ?)')

/** One prepared insert, and so one commit, for each message. */
export function store(roomId, sender, { text, clientId }) {
  const createdAt = new Date().toISOString()
  const id = insert.run(roomId, sender, clientId, text, createdAt).lastInsertRowid
  return { id, roomId, sender, clientId, text, createdAt }
}
