import { applyEvent, type History, type Message, type RoomEvent } from '../../client/index.js'

export const pageSize = 50
/** The page stays this small however far back the reader goes. */
export const maxMessages = 200

/** An unbroken run of a room's messages, oldest first, and whether the room has more on either side. */
export interface Stretch {
  messages: Message[]
  older: boolean
  newer: boolean
}

export type Side = 'older' | 'newer'

export function withEvent(stretch: Stretch, event: RoomEvent): Stretch {
  if (event.type === 'message.created' && stretch.newer) return stretch
  return { ...stretch, messages: applyEvent(stretch.messages, event) }
}

/** Lets go of what is over the limit, on one side. */
export function trimmed(stretch: Stretch, side: Side): Stretch {
  const { messages } = stretch
  if (messages.length <= maxMessages) return stretch
  const kept = side === 'older' ? messages.slice(-maxMessages) : messages.slice(0, maxMessages)
  return { ...stretch, messages: kept, [side]: true }
}

/** Brings a page up to date with the events that were `heard` while it was on its way. */
function caughtUp(stretch: Stretch, page: History, heard: readonly RoomEvent[]): Stretch {
  return heard.filter(({ seq }) => seq > page.seq).reduce(withEvent, stretch)
}

/** The stretch that the newest page, or the page around a seq, begins. */
export function begun(page: History, heard: readonly RoomEvent[], around?: number): Stretch {
  const { messages } = page
  const full = messages.length === pageSize
  const before = around === undefined ? pageSize : messages.filter(({ seq }) => seq < around).length
  const half = pageSize / 2
  return caughtUp({ messages, older: full && before >= half, newer: full && before <= half }, page, heard)
}

/** `stretch` with the page that was asked for next to one of its ends. */
export function extended(stretch: Stretch, side: Side, page: History, heard: readonly RoomEvent[]): Stretch {
  const full = page.messages.length === pageSize
  const added = caughtUp({ messages: page.messages, older: true, newer: side === 'older' || full }, page, heard)
  if (side === 'older')
    return trimmed({ ...stretch, messages: [...added.messages, ...stretch.messages], older: full }, 'newer')
  return trimmed({ ...stretch, messages: [...stretch.messages, ...added.messages], newer: full }, 'older')
}
