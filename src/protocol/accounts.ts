import { type Static, Type } from '@sinclair/typebox'
import { Input, Name, UserKind, UserRef } from './common.js'
import type { RouteTable } from './route.js'

export const Me = Type.Object({ ...UserRef.properties, admin: Type.Boolean() })
export type Me = Static<typeof Me>

const UserWithToken = Type.Object({ ...UserRef.properties, token: Type.String({ description: 'Shown only here' }) })

export const accountRoutes = {
  'POST /api/setup': {
    summary: 'Become the first administrator, with the code that the server printed',
    access: 'public',
    body: Input({ code: Type.String({ maxLength: 200 }), name: Name }),
    reply: UserWithToken,
    status: 201,
  },
  'POST /api/users': {
    summary: 'Create a person or a bot',
    access: 'admin',
    body: Input({ name: Name, kind: UserKind }),
    reply: UserWithToken,
    status: 201,
  },
  'GET /api/me': { summary: 'The caller', access: 'user', reply: Me },
} satisfies RouteTable
