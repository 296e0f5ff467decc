import { accountRoutes } from './accounts.js'
import { avatarRoutes } from './avatars.js'
import { botRoutes } from './bots.js'
import { bridgeRoutes } from './bridges.js'
import { destinationRoutes } from './destinations.js'
import { fileRoutes } from './files.js'
import { hookRoutes } from './hooks.js'
import { linkRoutes } from './links.js'
import { messageRoutes } from './message-routes.js'
import { mirrorRoutes } from './mirror.js'
import { operationRoutes } from './operations.js'
import { previewSourceRoutes } from './preview-sources.js'
import { pushRoutes } from './push.js'
import { receiptRoutes } from './receipts.js'
import { roomRoutes } from './rooms.js'
import type { PartOf } from './route.js'
import { searchRoutes } from './search.js'
import { signInRoutes } from './sign-in.js'
import { streamRoutes } from './streams.js'
import { taskRoutes } from './tasks.js'
import { threadRoutes } from './threads.js'

/** The routes by the section of `/docs` that lists them. */
export const routeGroups = {
  Accounts: accountRoutes,
  'Company sign-in': signInRoutes,
  Avatars: avatarRoutes,
  Rooms: roomRoutes,
  Messages: messageRoutes,
  Threads: threadRoutes,
  Streaming: streamRoutes,
  Bots: botRoutes,
  Receipts: receiptRoutes,
  Push: pushRoutes,
  Previews: linkRoutes,
  'Preview sources': previewSourceRoutes,
  Files: fileRoutes,
  Search: searchRoutes,
  Tasks: taskRoutes,
  Hooks: hookRoutes,
  Mirrors: { ...destinationRoutes, ...mirrorRoutes },
  Bridges: bridgeRoutes,
  Operations: operationRoutes,
}

type Intersection<U> = (U extends unknown ? (each: U) => void : never) extends (all: infer I) => void ? I : never

export type Routes = Intersection<(typeof routeGroups)[keyof typeof routeGroups]>
export type RouteKey = keyof Routes & string
export type QueryOf<K extends RouteKey> = PartOf<Routes[K], 'query'>
export type BodyOf<K extends RouteKey> = PartOf<Routes[K], 'body'>
export type ReplyOf<K extends RouteKey> = PartOf<Routes[K], 'reply'>
