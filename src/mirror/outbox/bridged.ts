// What changes in the outbox for an app that people also write and approve in. `src/bridge` knows who and where.

import type { DecisionButtons } from '../../chat-platforms/bridge.js'
import type { Json } from '../../chat-platforms/markup.js'
import type { Reader } from '../../platform/database/index.js'
import type { DestinationKind, Language } from '../../protocol/destinations.js'
import type { RoomEvent } from '../../protocol/events.js'
import type { Message } from '../../protocol/messages.js'
import type { Context } from '../context.js'
import { findTarget, type Target } from '../destination.js'
import type { Item } from './items.js'

export interface BridgeHooks {
  /** The chat that each of these messages came from and its id there, if it came over a bridge. */
  originsOf(from: Reader, messageIds: string[]): Promise<Map<string, { chatId: string; externalId: string }>>
  /** The platform's id of each of these users who is linked in the destination's app. */
  platformIdsOf(from: Reader, target: Target, userIds: string[]): Promise<Map<string, string>>
  decisionButtons(message: Message, language: Language): DecisionButtons
}

const messageOf = ({ event }: Item): Message | undefined => (event && 'message' in event ? event.message : undefined)

/** An id goes into a card's markup as it stands. */
const isMentionable = (id: string): boolean => id !== 'all' && /^[\w.-]{1,64}$/.test(id)

export const concernsApps = (event: RoomEvent): boolean =>
  'message' in event && (event.message.task !== undefined || event.message.via !== undefined)

interface Bridged {
  /** The app of each destination that listens. */
  listening: Map<string, string>
  /** Whether a destination has no recipient but the chat that the message came from. */
  onlyEchoes(destinationId: string, message: Message): boolean
}

/** What queueing these events needs to know of the apps among a room's destinations. */
export async function readBridged(
  { keys, adapters, bridge: hooks }: Context,
  from: Reader,
  mirrors: { to: string; kind: DestinationKind }[],
  events: RoomEvent[],
): Promise<Bridged> {
  const targets = new Map<string, Target>()
  for (const { to, kind } of mirrors) {
    const target = adapters[kind].bridge && (await findTarget(keys, from, to))
    if (target) targets.set(to, target)
  }
  const inbound = events.flatMap((event) => ('message' in event && event.message.via ? event.message.id : []))
  const origins = inbound.length > 0 ? await hooks?.originsOf(from, inbound) : undefined
  return {
    listening: new Map([...targets].flatMap(([to, { listen, robot }]) => (listen ? [[to, robot]] : []))),
    onlyEchoes: (to, { id, via }) =>
      via !== undefined && targets.get(to)?.recipients.every((each) => each.id === origins?.get(id)?.chatId) === true,
  }
}

/** Whether a card with buttons is outdated by this event: it settles the task, or edits what is to be decided. */
export function outdatesButtons(event: RoomEvent): boolean {
  if (event.type === 'task.updated') return event.change.notify
  return event.type === 'message.updated' && event.cause === 'edit' && event.message.task?.status === 'pending'
}

export function hasButtons({ listen }: Target, item: Item): boolean {
  if (!listen || item.type?.name !== 'task' || messageOf(item)?.task?.status !== 'pending') return false
  return item.event?.type !== 'task.updated' || item.event.change.status === 'pending'
}

/** Gives a function that adds Approve and Reject to an item's card, if it should have them. */
export function buttonAdder({ adapters, bridge: hooks }: Context, target: Target, item: Item): (card: Json) => Json {
  const { bridge } = adapters[target.kind]
  if (!bridge || !hooks || !hasButtons(target, item)) return (card) => card
  const buttons = hooks.decisionButtons(messageOf(item) as Message, target.language)
  return (card) => bridge.withButtons(card, buttons)
}

/** Says whom each item goes to and calls. One that has no one left to go to becomes undefined. */
export async function addressItems(
  { db, adapters, rooms, bridge: hooks }: Context,
  target: Target,
  items: (Item | undefined)[],
): Promise<(Item | undefined)[]> {
  const { bridge, info } = adapters[target.kind]
  if (!bridge || !hooks) return items
  const messages = items.flatMap((item) => (item && !item.cards && messageOf(item)) || [])
  const mayBeInbound = messages.flatMap(({ id, via, deletedAt }) => (via || deletedAt ? id : []))
  const origins = mayBeInbound.length > 0 ? await hooks.originsOf(db, mayBeInbound) : undefined
  const userIds = messages.flatMap(({ mentions = [], task }) => [
    ...mentions.map(({ userId }) => userId),
    ...(task?.approverIds ?? []),
  ])
  const platformIds = userIds.length > 0 ? await hooks.platformIdsOf(db, target, [...new Set(userIds)]) : undefined

  async function address(item: Item): Promise<Item | undefined> {
    const message = messageOf(item)
    if (!message || item.cards) return item
    const created = item.row.eventType === 'message.created'
    const alone = hasButtons(target, item)
    if (item.row.mode === 'personal') {
      if (!created) return item
      const recipients = []
      for (const userId of alone ? new Set(message.task?.approverIds) : []) {
        const id = platformIds?.get(userId)
        if (id && bridge && (await rooms.roleOf(db, message.roomId, userId)))
          recipients.push({ type: bridge.personType, id })
      }
      return recipients.length > 0 ? { ...item, recipients } : undefined
    }
    const mentioned = created && info.mentions.includes('userIds') ? (message.mentions ?? []) : []
    const calledIds = mentioned.flatMap(({ userId }) => platformIds?.get(userId) ?? []).filter(isMentionable)
    const origin = origins?.get(message.id)?.chatId
    const recipients = origin ? target.recipients.filter(({ id }) => id !== origin) : target.recipients
    if (recipients.length === target.recipients.length) return { ...item, calledIds, alone }
    return recipients.length > 0 ? { ...item, calledIds, recipients, origin } : undefined
  }

  const addressed: (Item | undefined)[] = []
  for (const item of items) addressed.push(item && (await address(item)))
  return addressed
}
