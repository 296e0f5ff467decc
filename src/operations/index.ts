import type { Messages } from '../messages/index.js'
import type { Platform } from '../platform/index.js'
import { serveHealth } from './health.js'
import { warnOfChangedKey } from './key-check.js'
import { serveMetrics } from './metrics.js'
import { applyRetention } from './retention.js'

export async function createOperations(platform: Platform, { messages }: { messages: Messages }): Promise<void> {
  serveHealth(platform)
  serveMetrics(platform)
  applyRetention(platform, messages)
  await warnOfChangedKey(platform)
}
