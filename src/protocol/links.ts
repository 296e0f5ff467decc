import { type Static, Type } from '@sinclair/typebox'
import { Input, Nullable, OneOf } from './common.js'
import type { RouteTable } from './route.js'

export const Preview = Type.Object({
  title: Type.String(),
  description: Nullable(Type.String()),
  siteName: Nullable(Type.String()),
  image: Nullable(Type.String({ description: 'An unguessable path on this server, good in an <img> on any origin' })),
})
export type Preview = Static<typeof Preview>

export const Link = Type.Object({
  url: Type.String({ description: 'Absolute; a bare domain gets https://' }),
  start: Type.Integer(),
  end: Type.Integer({ description: 'text.slice(start, end) is the link as typed' }),
  preview: Nullable(Preview),
  status: OneOf(['ready', 'pending', 'timeout', 'unavailable', 'skipped']),
})
export type Link = Static<typeof Link>

export const linkRoutes = {
  'POST /api/previews': {
    summary: 'Get the card for a link, and warm the cache for its send',
    access: 'user',
    body: Input({ url: Type.String({ minLength: 1, maxLength: 8192 }) }),
    reply: Type.Object({ preview: Nullable(Preview) }),
  },
} satisfies RouteTable
