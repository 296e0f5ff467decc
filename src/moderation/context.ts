import type { Features } from '../messages/index.js'
import type { Platform } from '../platform/index.js'

export type { Features }

export type Context = Platform & Features
