import pTimeout from 'p-timeout'
import { outageError } from '../platform/errors.js'
import type { Platform } from '../platform/index.js'

/** Under the time-outs of common load balancers, so that they get the reason and not silence. */
const answerWithinMs = 3_000

export function serveHealth({ api, db }: Platform): void {
  // Anyone may ask, so those who ask together share one query.
  let ping: Promise<void> | undefined
  api.handle('GET /health', async ({ reply }) => {
    reply.header('cache-control', 'no-store')
    ping ??= pTimeout(db.ping(), {
      milliseconds: answerWithinMs,
      fallback: () => Promise.reject(outageError('it does not answer')),
    }).finally(() => {
      ping = undefined
    })
    await ping
    return { status: 'ok' } as const
  })
}
