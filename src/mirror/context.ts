import type { EventLog } from '../events/index.js'
import type { Links } from '../links/index.js'
import type { Messages } from '../messages/index.js'
import type { Platform } from '../platform/index.js'
import type { DestinationKind } from '../protocol/mirror.js'
import type { Rooms } from '../rooms/index.js'
import type { Deck } from './deck.js'
import type { Adapter } from './platforms/adapter.js'

export interface Features {
  events: EventLog
  rooms: Rooms
  messages: Messages
  links: Links
}

/** What the parts of this feature share. */
export interface Context extends Platform, Features {
  deck: Deck
  adapters: Record<DestinationKind, Adapter>
  /** Tells this server from the others on its database. */
  serverId: string
  /** Has a destination's queue looked at now. */
  wake(destinationId: string): void
}
