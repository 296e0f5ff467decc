import type { Connection } from './connection.js'

/** One socket's place in one room's log. */
export interface Subscription {
  connection: Connection
  roomId: string
  /** The seq of the last event written to the socket. */
  cursor: number
  /** While true it reads the log by itself, and broadcasts pass it by. */
  catchingUp: boolean
  watchesPresence: boolean
}
