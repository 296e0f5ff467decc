import { type Static, Type } from '@sinclair/typebox'
import { Id, Input, Name, Nullable, OneOf, Tag, Time, UserRef } from './common.js'
import type { RouteTable } from './route.js'

export const Role = OneOf(['owner', 'moderator', 'member'])
export type Role = Static<typeof Role>

export const Room = Type.Object({
  id: Id,
  name: Type.String(),
  topic: Nullable(Type.String()),
  visibility: OneOf(['private', 'public', 'direct']),
  previews: Type.Boolean({ description: 'Whether links get cards here' }),
  createdAt: Time,
  archivedAt: Nullable(Time),
})
export type Room = Static<typeof Room>

/** A room as one of its members sees it. */
export const JoinedRoom = Type.Object({
  ...Room.properties,
  role: Role,
  peer: Type.Optional(Type.Object(UserRef.properties, { description: 'The other member of a direct room' })),
})
export type JoinedRoom = Static<typeof JoinedRoom>

/** The events that rooms and their membership add to the log, without `roomId`, `seq` and `at`. */
export const roomEvents = [
  Type.Object({ type: Tag('member.joined'), user: UserRef, by: UserRef, role: Role }),
  Type.Object({
    type: Tag('member.left'),
    user: UserRef,
    by: UserRef,
    cause: OneOf(['left', 'removed', 'banned', 'erased']),
  }),
] as const

export const roomRoutes = {
  'POST /api/rooms': {
    summary: 'Create a room, owned by the caller',
    access: 'user',
    body: Input({
      name: Name,
      members: Type.Optional(Type.Array(Id, { maxItems: 10_000 })),
      visibility: Type.Optional(OneOf(['private', 'public'])),
    }),
    reply: Room,
    status: 201,
  },
  'PUT /api/rooms/:roomId/members/:userId': { summary: 'Add a member', access: 'user' },
  'DELETE /api/rooms/:roomId/members/:userId': { summary: 'Remove a member', access: 'user' },
} satisfies RouteTable
