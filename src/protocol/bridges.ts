import { type Static, Type } from '@sinclair/typebox'
import { NextPage, pageQuery } from './accounts.js'
import { Id, Input, Nullable, notBlank, Time, UserRef } from './common.js'
import { Recipient } from './destinations.js'
import type { RouteTable } from './route.js'
import { Via } from './via.js'

export const BridgeConnection = Type.Object({
  destinationId: Id,
  connectedAt: Nullable(Type.String({ description: 'Since when it has been connected; null while it is not' })),
  error: Nullable(Type.String({ description: 'Its last fault, which may be long over' })),
  errorAt: Nullable(Time),
})
export type BridgeConnection = Static<typeof BridgeConnection>

export const BridgeGroup = Type.Object({ ...Recipient.properties, name: Type.String() })
export type BridgeGroup = Static<typeof BridgeGroup>

const PlatformId = Type.String({ pattern: notBlank, maxLength: 200, description: 'An `open_id` or a staff id' })
const PlatformName = Nullable(Type.String({ description: 'Their name on the platform, once it is known' }))

export const Identity = Type.Object({
  id: PlatformId,
  name: PlatformName,
  user: Nullable(Type.Object(UserRef.properties, { description: 'The user that they are linked to' })),
  guestId: Nullable(Type.String({ description: 'The sender of what they wrote while not linked' })),
})
export type Identity = Static<typeof Identity>

export const OwnIdentity = Type.Object({
  destinationId: Id,
  destinationName: Type.String(),
  via: Via,
  linked: Nullable(Type.Object({ id: PlatformId, name: PlatformName })),
})
export type OwnIdentity = Static<typeof OwnIdentity>

export const Guest = Type.Object({
  ...UserRef.properties,
  via: Via,
  muted: Nullable(Type.Object({ until: Nullable(Time) })),
})
export type Guest = Static<typeof Guest>

const Fault = Nullable(Type.String({ description: "The platform's words, if it could not be asked" }))
const Paging = Type.Partial(Input(pageQuery))

export const bridgeRoutes = {
  'GET /api/bridges': {
    summary: 'The connection of each destination that listens',
    access: 'admin',
    reply: Type.Object({ bridges: Type.Array(BridgeConnection) }),
  },
  'GET /api/destinations/:destinationId/groups': {
    summary: 'The groups that an app is in, or has heard from',
    access: 'admin',
    reply: Type.Object({
      groups: Type.Array(BridgeGroup),
      listed: Type.Boolean({ description: 'False where the platform has no list, so a group must speak first' }),
      error: Fault,
    }),
  },
  'GET /api/destinations/:destinationId/permissions': {
    summary: 'Ask the platform which permissions an app still needs',
    access: 'admin',
    reply: Type.Object({ missing: Type.Array(Type.String()), error: Fault }),
  },
  'GET /api/destinations/:destinationId/identities': {
    summary: 'The people whom an app has heard from, or who are linked in it',
    access: 'admin',
    query: Paging,
    reply: Type.Object({ identities: Type.Array(Identity), next: NextPage }),
  },
  'PUT /api/users/:userId/identities/:destinationId': {
    summary: "Link a user to a person in a destination's app",
    description: '409 if that person is linked to another user.',
    access: 'admin',
    body: Input({ id: PlatformId }),
  },
  'DELETE /api/users/:userId/identities/:destinationId': { summary: 'Unlink a user', access: 'admin' },
  'GET /api/me/identities': {
    summary: 'The apps in which the caller is linked, or could be',
    access: 'user',
    reply: Type.Object({ identities: Type.Array(OwnIdentity) }),
  },
  'POST /api/me/link-code': {
    summary: 'A code with which the caller links their Lark or DingTalk account',
    description: 'They send `command` to the app in a direct chat, and confirm there. A new code ends the last one.',
    access: 'user',
    reply: Type.Object({ code: Type.String(), command: Type.String(), expiresAt: Time }),
    status: 201,
  },
  'DELETE /api/me/identities/:destinationId': {
    summary: 'Unlink the caller',
    access: 'user',
    audit: 'identity.delete',
  },
  'GET /api/rooms/:roomId/guests': {
    summary: 'Those who have written in a room over a bridge without being linked',
    description: 'They are muted and banned as members are.',
    access: 'user',
    query: Paging,
    reply: Type.Object({ guests: Type.Array(Guest), next: NextPage }),
  },
} satisfies RouteTable
