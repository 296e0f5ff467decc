import { Type } from '@sinclair/typebox'
import { Id, Tag, UserRef } from './common.js'
import type { RouteTable } from './route.js'

/** The events that mirrors add to a room's log, without `roomId`, `seq` and `at`. */
export const mirrorEvents = [
  Type.Object({ type: Tag('mirror.added'), mirrorId: Id, destinationName: Type.String(), by: UserRef }),
] as const

export const mirrorRoutes = {} satisfies RouteTable
