import type { Features } from '../messages/index.js'
import type { Platform } from '../platform/index.js'

export type { Features }

/** What the parts of this feature share. */
export type Context = Platform & Features
