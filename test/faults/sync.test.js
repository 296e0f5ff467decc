// A kill leaves the system's cache intact, so it cannot show what a power cut does. These tests stand in for the disk.
import { execFileSync } from 'node:child_process'
import fs, { copyFileSync, mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { readActivity } from '../../dist/messages/index.js'
import { startApp, tempDir, until } from '../support/app.js'
import { startWebhook } from '../support/stand-ins/index.js'

const realSync = fs.fdatasync
/** Each sync of the WAL goes through `disk`, which is given the real one. */
let disk = (sync) => sync()
fs.fdatasync = (fd, done) => void disk(() => new Promise((resolve) => realSync(fd, resolve))).then(done, done)

async function scene(t) {
  const server = await startApp(t, { LINKROOM_DATABASE_URL: '', LINKROOM_RATE_LIMIT: 'off' })
  t.teardown(() => {
    disk = (sync) => sync()
  })
  const [ann, bob] = [await server.user('Ann'), await server.user('Bob')]
  const room = await ann.room([bob])
  const [sender, reader] = [await ann.socket(), await bob.socket()]
  await reader.subscribe(room)
  const history = async () => (await bob.get(`/api/rooms/${room.id}/messages`)).messages.map(({ text }) => text)
  const heard = () => reader.events().flatMap(({ message }) => message?.text ?? [])
  /** A query outside a snapshot, which may run on the writer's connection. */
  const lastText = async () => (await readActivity(server.platform.db, room.id, [])).lastMessage?.text
  return { server, ann, room, sender, reader, history, heard, lastText }
}

t.test('while a sync is held, its message is not acknowledged, broadcast, mirrored or readable', async (t) => {
  const { server, room, sender, reader, history, heard, lastText } = await scene(t)
  const webhook = await startWebhook()
  t.teardown(() => webhook.close())
  const destination = await server.admin.post('/api/destinations', webhook.destination())
  await server.admin.post('/api/mirrors', {
    roomId: room.id,
    destinationId: destination.id,
    events: ['message.created'],
  })
  const gate = new AbortController()
  t.teardown(() => gate.abort())
  let held = 0
  const released = new Promise((resolve) => gate.signal.addEventListener('abort', resolve))
  disk = (sync) => {
    held++
    return released.then(sync)
  }
  const acks = [sender.send(room, 'one')]
  await until(() => held > 0)
  acks.push(sender.send(room, 'two'))
  for (let pings = 0; pings < 20; pings++)
    await Promise.all([sender, reader].map((each) => each.command({ type: 'ping' })))
  t.same([await history(), heard(), webhook.accepted], [[], [], []], 'and pings and reads are still answered')
  t.notOk(sender.items.some(({ messageId }) => messageId))
  t.equal(await lastText(), undefined)
  gate.abort()
  t.match(await Promise.all(acks), [{ type: 'ack' }, { type: 'ack' }])
  await until(() => webhook.accepted.length === 2 && heard().length === 2)
  t.same([await history(), heard()], Array(2).fill(['one', 'two']))
})

t.test('a failed sync is never a success, and nothing is doubled or skipped once the disk is back', async (t) => {
  const { server, room, sender, history, heard, lastText } = await scene(t)
  disk = () => Promise.reject(Object.assign(new Error('i/o error'), { code: 'EIO' }))
  const send = (text) => sender.send(room, text, { clientId: text })
  for (const text of ['one', 'one', 'two']) t.match(await send(text), { type: 'error', code: 'unavailable' })
  t.same([await history(), heard(), await lastText()], [[], [], undefined])
  t.equal((await server.anonymous.call('GET', '/health')).status, 503)
  disk = (sync) => sync()
  for (const text of ['one', 'two']) t.match(await send(text), { type: 'ack' })
  await until(() => heard().length === 2)
  t.same([await history(), heard()], Array(2).fill(['one', 'two']))
})

t.test('a power cut loses nothing that anyone was told of', async (t) => {
  const { server, ann, room, sender, heard } = await scene(t)
  const [live, images] = [server.settings.LINKROOM_DATA_DIR, tempDir(t)]
  // The disk holds the WAL as it was when the last finished sync began. Nothing here fills it enough for a checkpoint.
  let [syncs, onDisk] = [0, undefined]
  disk = async (sync) => {
    const image = join(images, String(++syncs))
    mkdirSync(image)
    copyFileSync(join(live, 'linkroom.db-wal'), join(image, 'linkroom.db-wal'))
    await sync()
    onDisk = image
  }
  const acked = []
  const cuts = []
  await Promise.all(
    [...'abcd'].map(async (name) => {
      for (let count = 0; count < 12; count++) {
        await sender.send(room, name + count)
        acked.push(name + count)
        if (acked.length % 16 === 5) cuts.push({ image: onDisk, told: [...acked, ...heard()] })
      }
    }),
  )
  disk = (sync) => sync()
  // Read in another process: closing the file in this one would drop SQLite's locks on it.
  for (const { image, told } of cuts) {
    execFileSync('cp', [join(live, 'linkroom.db'), join(live, 'secret.key'), image])
    const after = await startApp(t, { LINKROOM_DATA_DIR: image, LINKROOM_DATABASE_URL: '' })
    const { messages } = await after.as(ann.token).get(`/api/rooms/${room.id}/messages`)
    t.same(
      told.filter((text) => !messages.some((message) => message.text === text)),
      [],
    )
    await after.stop()
  }
})

t.test('the WAL stays short under writes that never pause', async (t) => {
  const { server, room, sender, reader } = await scene(t)
  reader.close()
  const text = '.'.repeat(15_000)
  // The thread that makes checkpoints always has another read waiting.
  let writing = true
  const { db } = server.platform
  const read = async () => {
    while (writing) await db.readOnThread('select count(*) from events', [])
  }
  const reads = [read(), read()]
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      for (let count = 0; count < 450; count++) await sender.send(room, text)
    }),
  )
  writing = false
  await Promise.all(reads)
  const megabytes = (name) => statSync(join(server.settings.LINKROOM_DATA_DIR, name)).size / 1e6
  t.ok(megabytes('linkroom.db') > 40 && megabytes('linkroom.db-wal') < 100, 'over 100 MB were written')
})
