import { asc, isNotNull } from 'drizzle-orm'
import type { Actor } from '../platform/actor.js'
import { finder, inserter, query, type Reader, type Transaction, updater } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { hashSecret, newId, newSecret } from '../platform/ids.js'
import { isoTime } from '../platform/time.js'
import type { Channel } from '../protocol/tasks.js'
import type { Context } from './context.js'
import { channels } from './tables.js'

type ChannelRow = typeof channels.$inferSelect

const live = isNotNull(channels.keyHash)
const insertChannel = inserter(channels)
const allChannels = query((orm) => orm.select().from(channels).where(live).orderBy(asc(channels.id)))
const channelById = finder(channels, live, 'id')
const saveChannel = updater(channels, ['name', 'keyHash', 'roomIds'], 'id')

export function toChannel({ id, name, roomIds, createdAt }: ChannelRow): Channel {
  return { id, name, roomIds: JSON.parse(roomIds), createdAt: isoTime(createdAt) }
}

/** Whether an outside system may settle the room's tasks. */
export async function hasChannel(from: Reader, roomId: string): Promise<boolean> {
  return (await allChannels(from)).some((row) => toChannel(row).roomIds.includes(roomId))
}

export function handleChannels({ api, db, rooms }: Context): void {
  async function roomList(tx: Transaction, actor: Actor, given: string[]): Promise<string> {
    const roomIds = [...new Set(given)]
    for (const id of roomIds) {
      await rooms.access(tx, actor, id, 'read').catch((error: unknown) => {
        throw error instanceof AppError ? new AppError('no_such_channel_room', { id }) : error
      })
    }
    return JSON.stringify(roomIds)
  }

  function update(id: string, changes: (tx: Transaction) => Promise<Partial<ChannelRow>>): Promise<Channel> {
    return db.write(async (tx) => {
      const row = await channelById.first(tx, { id })
      if (!row) throw new AppError('no_such_channel')
      const changed = { ...row, ...(await changes(tx)) }
      await saveChannel(tx, changed)
      return toChannel(changed)
    })
  }

  api.handle('POST /api/channels', ({ actor, body }) =>
    db.write(async (tx) => {
      const key = newSecret('lrc')
      const roomIds = await roomList(tx, actor, body.roomIds)
      const row = { id: newId(), name: body.name, keyHash: hashSecret(key), roomIds, createdAt: tx.now }
      await insertChannel(tx, row)
      return { ...toChannel(row), key }
    }),
  )
  api.handle('GET /api/channels', async () => ({ channels: (await allChannels(db)).map(toChannel) }))
  api.handle('PATCH /api/channels/:channelId', ({ actor, params, body: { name, roomIds } }) =>
    update(params.channelId, async (tx) => ({
      ...(name && { name }),
      ...(roomIds && { roomIds: await roomList(tx, actor, roomIds) }),
    })),
  )
  api.handle('POST /api/channels/:channelId/rotate', async ({ params }) => {
    const key = newSecret('lrc')
    return { ...(await update(params.channelId, async () => ({ keyHash: hashSecret(key) }))), key }
  })
  api.handle('DELETE /api/channels/:channelId', async ({ params }) => {
    await update(params.channelId, async () => ({ keyHash: null }))
  })
}
