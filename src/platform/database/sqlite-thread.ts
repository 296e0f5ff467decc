// The script of `ThreadConnection`. It answers each statement with its rows, and ends at a null.
import { parentPort, workerData } from 'node:worker_threads'
import Sqlite from 'better-sqlite3'

// The time-out lets a checkpoint wait for a read that is under way. Writes wait meanwhile, so it is short.
const db = new Sqlite(workerData, { timeout: 50, fileMustExist: true })
db.pragma('synchronous = FULL')
db.pragma('checkpoint_fullfsync = ON')

parentPort?.on('message', (statement: { text: string; values: unknown[] } | null) => {
  if (statement) return parentPort?.postMessage(db.prepare(statement.text).all(statement.values))
  db.close()
  parentPort?.close()
})
