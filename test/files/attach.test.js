import { mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { until } from '../support/app.js'
import { picture } from '../support/site.js'
import { download, expireUploads, startRoom, stored, upload } from './support.js'

const trySend = (user, room, draft) => user.call('POST', `/api/rooms/${room.id}/messages`, { text: '', ...draft })

t.test('a message carries its files, in order, wherever it is read', async (t) => {
  const { ann, bo, room } = await startRoom(t)
  const files = [await upload(ann, 'one', '1'), await upload(ann, 'two.png', await picture('png'))].reverse()
  const draft = { fileIds: files.map(({ id }) => id), clientId: 'once' }
  const { body: message } = await trySend(ann, room, draft)
  t.strictSame(message.files, files)
  t.match(await trySend(ann, room, draft), { status: 200, body: message }, 'a repeat is the same message')
  t.strictSame((await bo.get(`/api/rooms/${room.id}/messages`)).messages.at(-1), message)
  t.strictSame((await bo.get(`/api/rooms/${room.id}/events?after=0`)).events.at(-1).message, message)
  t.strictSame((await ann.patch(`/api/messages/${message.id}`, { text: 'with words' })).files, files)
})

t.test("only the sender's own unsent uploads can be sent, each once", async (t) => {
  const { ann, bo, room } = await startRoom(t)
  const [file, spare] = [await upload(ann, 'a', 'a'), await upload(ann, 'b', 'b')]
  t.equal((await trySend(bo, room, { fileIds: [file.id] })).status, 404)
  t.equal((await trySend(ann, room, { fileIds: [spare.id, 'none'] })).status, 404)
  const rooms = [room, room, await ann.room(), await ann.room()]
  const raced = await Promise.all(rooms.map((each) => trySend(ann, each, { fileIds: [file.id] })))
  t.strictSame(raced.map(({ status }) => status).sort(), [201, 409, 409, 409])
  t.equal((await trySend(ann, room, { fileIds: [spare.id] })).status, 201, 'a refused send used nothing up')
})

t.test('bytes go with their message, or when an upload is discarded', async (t) => {
  const { server, ann, bo, room } = await startRoom(t)
  const [sent, unsent] = [await upload(ann, 'a.png', await picture('png')), await upload(ann, 'b', 'b')]
  const message = await ann.send(room, '', { fileIds: [sent.id] })
  t.equal(stored(server).length, 3)
  t.equal((await ann.call('DELETE', `/api/files/${sent.id}`)).status, 409)
  t.equal((await bo.call('DELETE', `/api/files/${unsent.id}`)).status, 404)
  await ann.delete(`/api/files/${unsent.id}`)
  t.notOk((await ann.delete(`/api/messages/${message.id}`)).files)
  t.equal((await download(server, `/api/files/${sent.id}`, ann)).status, 404)
  await until(() => stored(server).length === 0)
})

t.test('an upload that is never sent is swept', async (t) => {
  const { server, ann, room } = await startRoom(t)
  const [sent, unsent] = [await upload(ann, 'a', 'a'), await upload(ann, 'b', 'b')]
  await ann.send(room, '', { fileIds: [sent.id] })
  await expireUploads(server)
  const fresh = await upload(ann, 'c', 'c')
  await server.restart()
  await until(() => stored(server).length === 2)
  t.strictSame(stored(server), [sent.id, fresh.id])
  t.match(await trySend(ann, room, { fileIds: [unsent.id] }), { status: 404, body: { message: /within a day/ } })
})

t.test('a removal that was cut short is finished after a restart', async (t) => {
  const { server, ann, room } = await startRoom(t)
  const file = await upload(ann, 'a', 'a')
  const message = await ann.send(room, '', { fileIds: [file.id] })
  // A folder in the file's place makes the removal fail.
  const dir = join(server.settings.LINKROOM_DATA_DIR, 'files')
  renameSync(dir, `${dir}.away`)
  mkdirSync(join(dir, file.id), { recursive: true })
  await ann.delete(`/api/messages/${message.id}`)
  await until(() => server.logs.some(({ msg }) => msg === 'removing files failed'))
  await server.stop()
  rmSync(dir, { recursive: true })
  renameSync(`${dir}.away`, dir)
  t.strictSame(stored(server), [file.id])
  await server.restart()
  await until(() => stored(server).length === 0)
})
