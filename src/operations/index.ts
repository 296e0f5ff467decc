import type { Platform } from '../platform/index.js'

export function createOperations({ api, db }: Platform, _features: object): void {
  api.handle('GET /health', async () => {
    await db.ping()
    return { status: 'ok' } as const
  })
}
