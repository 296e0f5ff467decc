import type { Platform } from '../platform/index.js'
import { attachTasks } from './attach.js'
import { handleCallbacks } from './callback.js'
import { handleChannels } from './channels.js'
import type { Features } from './context.js'
import { forgetUser } from './forget.js'
import { handleTasks } from './routes.js'

export function createTasks(platform: Platform, features: Features): void {
  const context = { ...platform, ...features }
  attachTasks(context)
  handleTasks(context)
  handleChannels(context)
  handleCallbacks(context)
  features.accounts.onErase((tx, user) => forgetUser(context, tx, user))
}
