import fs from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import t from 'tap'
import { onPostgres, startApp, until } from '../support/app.js'

const skip = onPostgres && "PostgreSQL's disk is not the server's"

t.test("a member's messages cannot take the last of the disk, and erasing them frees it", { skip }, async (t) => {
  // The floor of this 2 MiB disk is 512 KiB.
  const disk = { bsize: 1024, blocks: 2048, bavail: 2048 }
  t.teardown(syncBuiltinESMExports)
  t.intercept(fs, 'statfs', { value: async () => disk })
  syncBuiltinESMExports()
  const { admin, user } = await startApp(t)
  const [ann, eve] = [await user('Ann'), await user('Eve')]
  const room = await ann.room([eve])
  const send = (who) => who.call('POST', `/api/rooms/${room.id}/messages`, { text: 'hi' })
  const [{ id }] = await Promise.all(Array.from({ length: 40 }, () => eve.send(room, '满'.repeat(16_000))))

  disk.bavail = 100
  await until(async () => (await send(eve)).body.reason === 'disk_floor')
  t.match(await eve.call('PATCH', `/api/messages/${id}`, { text: 'more' }), { status: 503 })
  await admin.patch(`/api/users/${eve.id}`, { disabled: true })
  await admin.delete(`/api/users/${eve.id}`)
  t.ok(await until(async () => (await send(ann)).status === 201), 'the freed pages count, though the file is as large')
})
