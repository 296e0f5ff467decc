import type { Accounts } from '../accounts/index.js'
import type { EventLog } from '../events/index.js'
import type { Messages } from '../messages/index.js'
import type { Platform } from '../platform/index.js'
import type { Rooms } from '../rooms/index.js'

export interface Features {
  accounts: Accounts
  events: EventLog
  rooms: Rooms
  messages: Messages
}

export type Context = Platform & Features
