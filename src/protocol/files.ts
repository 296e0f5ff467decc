import { type Static, Type } from '@sinclair/typebox'
import { Id } from './common.js'
import type { RouteTable } from './route.js'

export const FileInfo = Type.Object({
  id: Id,
  name: Type.String(),
  size: Type.Integer(),
  contentType: Type.String(),
  image: Type.Optional(Type.Object({ width: Type.Integer(), height: Type.Integer() })),
})
export type FileInfo = Static<typeof FileInfo>

export const fileRoutes = {} satisfies RouteTable
