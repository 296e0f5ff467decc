import { setTimeout as sleep } from 'node:timers/promises'
import { desc, gt, lt } from 'drizzle-orm'
import { messages } from '../messages/tables.js'
import { splitBySize } from '../platform/batches.js'
import { param, query, statement, updater } from '../platform/database/index.js'
import type { Platform } from '../platform/index.js'
import { documentBytes, rowsByKeys } from './documents.js'
import { indexLock } from './engines/engine.js'
import { type IndexParts, pageBytes, readEntries } from './slice.js'
import { searchRebuild } from './tables.js'

const restMs = 5
const retryMs = 30_000

const progress = query((orm) => orm.select().from(searchRebuild))
const advance = updater(searchRebuild, ['before'], gt(searchRebuild.before, param('before')))
const finish = statement((orm) => orm.delete(searchRebuild))
const messagesBelow = query((orm) =>
  orm
    .select({ key: messages.key, size: documentBytes })
    .from(messages)
    .where(lt(messages.key, param('before')))
    .orderBy(desc(messages.key))
    .limit(500),
)

/** Replaces the index's entries in place, newest first, while `search_rebuild` has a row. Searches go on meanwhile. */
export function rebuildIndex({ db, lifecycle, log }: Platform, { engine, service }: IndexParts): void {
  async function rebuild(): Promise<void> {
    for (let state = await progress.first(db); state && !lifecycle.stopping.aborted; state = await progress.first(db)) {
      const [batch] = splitBySize(await messagesBelow(db, state), pageBytes)
      if (!batch) {
        await db.write(finish)
        return log.info('the search index has been rebuilt')
      }
      const keys = batch.map(({ key }) => key)
      await db.writeAside(async (tx) => {
        await engine.put(tx, await readEntries(service, tx, await rowsByKeys(tx, { keys: JSON.stringify(keys) })))
        await advance(tx, { before: Math.min(...keys) })
      }, indexLock)
      await sleep(restMs)
    }
  }

  lifecycle.every(retryMs, 'rebuilding the search index', rebuild, { atStart: true })
}
