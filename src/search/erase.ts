import type { EventLog } from '../events/index.js'
import { type Extension, newestKey } from '../messages/index.js'
import { messages } from '../messages/tables.js'
import { query } from '../platform/database/index.js'
import type { Platform } from '../platform/index.js'
import type { Engine } from './engines/engine.js'

const checkMs = 1_000
/** A purge costs a few microseconds for each stored message, so this keeps it to a thousandth of the server's time. */
const restMsPerMessage = 3

const keysOf = query((orm, dialect) =>
  orm.select({ key: messages.key }).from(messages).where(dialect.among(messages.id, 'ids')),
)

/** Takes deleted messages out of the index at once, and later rewrites it so that its pages lose their words too. */
export function erasure({ db, lifecycle }: Platform, events: EventLog, engine: Engine): Extension {
  let staleSince: number | undefined
  const noteStale = (): void => {
    staleSince ??= performance.now()
  }

  const { purge } = engine
  if (purge) {
    // The last run may have stopped with a purge due.
    lifecycle.onStart(async () => (await newestKey(db)) > 0 && noteStale())
    events.onCommit((_roomId, committed) => {
      if (committed.some((event) => event.type === 'message.updated')) noteStale()
    })
    lifecycle.every(checkMs, 'purging the search index', async () => {
      if (staleSince === undefined) return
      if (performance.now() - staleSince < checkMs + (await newestKey(db)) * restMsPerMessage) return
      staleSince = undefined
      let more = await db.writeAside((tx) => purge(tx, true))
      while (more && !lifecycle.stopping.aborted) more = await db.writeAside((tx) => purge(tx, false))
    })
  }

  return {
    async erase(tx, messageIds) {
      const keys = (await keysOf(tx, { ids: JSON.stringify(messageIds) })).map(({ key }) => key)
      await engine.remove(tx, keys)
      tx.afterCommit(noteStale)
    },
  }
}
