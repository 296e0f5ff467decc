import type { Features } from '../messages/index.js'
import type { Actor } from '../platform/actor.js'
import type { Platform } from '../platform/index.js'

export type { Features }

/** What the parts of this feature share. */
export type Context = Platform & Features

/** A hook's bot, as it sends. */
export interface HookActor extends Actor {
  hookId: string
}
