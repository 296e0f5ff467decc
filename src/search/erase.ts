import type { EventLog } from '../events/index.js'
import { type Extension, newestKey } from '../messages/index.js'
import { messages } from '../messages/tables.js'
import { among, finder, selector } from '../platform/database/index.js'
import type { Platform } from '../platform/index.js'
import { roomDeleted } from '../rooms/index.js'
import { type Engine, indexLock } from './engines/engine.js'
import { searchCursors } from './tables.js'

const checkMs = 1_000
/** A purge costs a few microseconds for each stored message, so this keeps it to a thousandth of the server's time. */
const restMsPerMessage = 3

const keysOf = selector({ key: messages.key }, messages, among(messages.id, 'ids'))

const cursorsOf = finder(searchCursors, among(searchCursors.roomId, 'ids'))

/** Takes deleted messages out of the index at once, and later rewrites it so that its pages lose their words too. */
export function erasure({ db, bus, lifecycle }: Platform, events: EventLog, engine: Engine): Extension {
  let staleSince: number | undefined
  const noteStale = (): void => {
    staleSince ??= performance.now()
  }

  const { purge } = engine
  if (purge) {
    // The last run may have stopped with a purge due.
    lifecycle.onStart(async () => (await newestKey(db)) > 0 && noteStale())
    // An edit makes the old words stale only once it has been indexed.
    const lastEdits = new Map<string, number>()
    events.onCommit((roomId, committed) => {
      for (const { type, seq } of committed) if (type === 'message.updated') lastEdits.set(roomId, seq)
    })
    bus.on(roomDeleted, ({ roomId }) => lastEdits.delete(roomId))
    async function noteIndexedEdits(): Promise<void> {
      for (const { roomId, seq } of await cursorsOf(db, { ids: JSON.stringify([...lastEdits.keys()]) })) {
        noteStale()
        if (seq >= (lastEdits.get(roomId) ?? 0)) lastEdits.delete(roomId)
      }
    }
    lifecycle.every(checkMs, 'purging the search index', async () => {
      if (lastEdits.size > 0) await noteIndexedEdits()
      if (staleSince === undefined) return
      if (performance.now() - staleSince < checkMs + (await newestKey(db)) * restMsPerMessage) return
      staleSince = undefined
      await db.write(purge)
    })
  }

  return {
    async erase(tx, messageIds) {
      const keys = (await keysOf(tx, { ids: JSON.stringify(messageIds) })).map(({ key }) => key)
      await tx.lock(indexLock)
      await engine.remove(tx, keys)
      tx.afterCommit(noteStale)
    },
  }
}
