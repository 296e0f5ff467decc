import type { Platform } from '../platform/index.js'
import type { Features } from './context.js'
import { guardLoops } from './loops.js'
import { handleHooks } from './manage.js'
import { receivePosts } from './receive.js'

export function createHooks(platform: Platform, features: Features): void {
  const context = { ...platform, ...features }
  handleHooks(context)
  receivePosts(context)
  guardLoops(context)
}
