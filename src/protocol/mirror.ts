import { type Static, Type } from '@sinclair/typebox'
import { Id, Input, Nullable, notBlank, OneOf, Tag, Time, UserRef } from './common.js'
import { Destination } from './destinations.js'
import type { RoomEvent } from './events.js'
import type { RouteTable } from './route.js'

/** Every call that a mirror makes has this header. Hooks answer it with `loopStatus`, so a mirror cannot feed itself. */
export const mirrorHeader = 'linkroom-mirror'
export const loopStatus = 508

const MirrorFilter = Input({
  hasLink: Type.Optional(Type.Boolean()),
  keywords: Type.Optional(
    Type.Array(Type.String({ pattern: notBlank, maxLength: 100 }), {
      maxItems: 100,
      description: 'Any one of them, in any letter case',
    }),
  ),
  senderIds: Type.Optional(Type.Array(Id, { maxItems: 1_000 })),
})
export type MirrorFilter = Static<typeof MirrorFilter>

const MirrorMention = Input({
  all: Type.Optional(Type.Boolean()),
  mobiles: Type.Optional(
    Type.Array(Type.String({ pattern: '^\\+?[0-9-]{5,20}$' }), {
      maxItems: 50,
      description: 'DingTalk and WeCom only',
    }),
  ),
  userIds: Type.Optional(
    Type.Array(Type.String({ pattern: '^[\\w.-]{1,64}$' }), { maxItems: 50, description: "The platform's own ids" }),
  ),
})
export type MirrorMention = Static<typeof MirrorMention>

/** The event types that have cards. A `webhook` destination takes every type of room event. */
export const cardEvents = [
  'message.created',
  'message.updated',
  'message.deleted',
  'task.updated',
  'member.joined',
  'member.left',
] as const

/** What a mirror can select. The server checks the names, since which are allowed depends on the destination. */
export type MirrorEventName = RoomEvent['type'] | 'message.unread'

const Events = Type.Array(Type.Unsafe<MirrorEventName>({ type: 'string', maxLength: 100 }), {
  minItems: 1,
  maxItems: 50,
})
const Inbound = Type.Boolean({
  description: 'For a destination that listens: what people write in its group chats comes into the room',
})
const rule = {
  events: Events,
  filter: MirrorFilter,
  mention: MirrorMention,
  inbound: Type.Optional(Inbound),
  directRooms: Type.Optional(
    Type.Boolean({ description: 'With `allRooms`: direct rooms too. Their members are shown that' }),
  ),
  unreadAfterSeconds: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 7 * 86_400,
      description: 'How long a message stays unread before `message.unread` is sent; 60 by default',
    }),
  ),
}
const scope = {
  roomId: Type.Optional(Id),
  allRooms: Type.Optional(
    Type.Boolean({
      description: 'For a `webhook`, in place of `roomId`: every room but direct ones, present and future',
    }),
  ),
}

export const Mirror = Type.Object({ id: Id, ...scope, destinationId: Id, ...rule, createdAt: Time })
export type Mirror = Static<typeof Mirror>

export const RoomMirror = Type.Object({
  id: Id,
  destinationName: Type.String(),
  kind: Destination.properties.kind,
  events: Events,
  inbound: Type.Optional(Inbound),
})
export type RoomMirror = Static<typeof RoomMirror>

const DeliveryStatus = OneOf(['pending', 'sent', 'failed'])

export const Delivery = Type.Object({
  id: Id,
  destinationId: Id,
  roomId: Nullable(Id),
  eventType: Type.String(),
  messageId: Nullable(Id),
  status: DeliveryStatus,
  attempts: Type.Integer(),
  error: Nullable(Type.String({ description: "The platform's code and words; once sent, the ids that it skipped" })),
  shortened: Type.Boolean({ description: 'Whether its text was cut to fit the card' }),
  history: Type.Array(Type.Object({ at: Time, error: Type.String() }), { description: 'The last refused attempts' }),
  key: Nullable(Type.String({ description: 'The idempotency key. The deliveries of one digest share it' })),
  createdAt: Time,
  sentAt: Nullable(Time),
})
export type Delivery = Static<typeof Delivery>

const mirrorChange = {
  mirrorId: Id,
  destinationName: Type.String({ description: "`Webhook` in place of a webhook's name" }),
  by: UserRef,
}

/** The events that mirrors add to a room's log, without `roomId`, `seq` and `at`. */
export const mirrorEvents = [
  Type.Object({ type: Tag('mirror.added'), ...mirrorChange }),
  Type.Object({ type: Tag('mirror.removed'), ...mirrorChange }),
] as const

export const mirrorRoutes = {
  'POST /api/mirrors': {
    summary: "Mirror a room's events to a destination, or all rooms' to a webhook",
    access: 'admin',
    body: Input({
      ...scope,
      destinationId: Id,
      ...rule,
      filter: Type.Optional(MirrorFilter),
      mention: Type.Optional(MirrorMention),
    }),
    reply: Mirror,
    status: 201,
  },
  'GET /api/mirrors': {
    summary: 'The mirrors',
    access: 'admin',
    query: Type.Partial(Input({ roomId: Id, destinationId: Id })),
    reply: Type.Object({ mirrors: Type.Array(Mirror) }),
  },
  'PATCH /api/mirrors/:mirrorId': {
    summary: 'Change what a mirror picks, or whom it mentions',
    access: 'admin',
    body: Type.Partial(Input(rule)),
    reply: Mirror,
  },
  'DELETE /api/mirrors/:mirrorId': { summary: 'Delete a mirror and what it has not yet sent', access: 'admin' },
  'GET /api/rooms/:roomId/mirrors': {
    summary: 'Where a room is mirrored',
    access: 'user',
    reply: Type.Object({ mirrors: Type.Array(RoomMirror) }),
  },
  'GET /api/deliveries': {
    summary: 'The outbox, newest first',
    description: 'Pass the last `id` as `before` for the next page.',
    access: 'admin',
    query: Type.Partial(
      Input({
        destinationId: Id,
        status: DeliveryStatus,
        before: Type.String({ pattern: '^[0-9]{1,15}$' }),
        limit: Type.Integer({ minimum: 1, maximum: 1_000 }),
      }),
    ),
    reply: Type.Object({ deliveries: Type.Array(Delivery) }),
  },
  'POST /api/deliveries/:deliveryId/retry': {
    summary: 'Queue a failed delivery again, with the rest of its digest',
    access: 'admin',
    reply: Delivery,
  },
  'POST /api/destinations/:destinationId/retry': {
    summary: "Queue all of a destination's failed deliveries again",
    access: 'admin',
    reply: Type.Object({ queued: Type.Integer() }),
  },
} satisfies RouteTable
