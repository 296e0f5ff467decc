import { type Static, Type } from '@sinclair/typebox'
import { Nullable } from './common.js'
import type { RouteTable } from './route.js'

/** The framing of a hook's post. Its body is in the message's text. */
export const Attachment = Type.Object({
  title: Nullable(Type.String()),
  titleLink: Nullable(Type.String()),
  color: Nullable(Type.String({ description: '#rrggbb' })),
  fields: Type.Array(Type.Object({ label: Type.String(), value: Type.String() })),
})
export type Attachment = Static<typeof Attachment>

export const hookRoutes = {} satisfies RouteTable
