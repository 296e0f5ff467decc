import { randomBytes } from 'node:crypto'
import t from 'tap'
import { startApp, until } from '../support/app.js'
import { freePorts } from '../support/ports.js'
import { picture } from '../support/site.js'
import { hasSeaweed, startSeaweed } from './seaweed.js'
import { download, startRoom, stored, tryUpload, upload } from './support.js'

t.setTimeout(150_000)

t.test(
  'files live in an S3 bucket',
  { timeout: 120_000, skip: !hasSeaweed && 'weed (SeaweedFS) is not on PATH' },
  async (t) => {
    const { settings, keys } = await startSeaweed(t)
    const { server, ann, bo, room } = await startRoom(t, settings)
    const bytes = randomBytes(6_000_000)
    const files = [
      await upload(ann, '数据.bin', bytes),
      await upload(ann, 'empty', undefined),
      await upload(ann, 'photo.png', await picture('png')),
    ]
    const [data, empty, photo] = files.map(({ id }) => `/api/files/${id}`)
    const message = await ann.send(room, '', { fileIds: files.map(({ id }) => id) })
    t.strictSame(await keys(), [...files.map(({ id }) => `chat/${id}`), `chat/${files[2].id}.thumbnail`])
    t.strictSame([...stored(server), ...stored(server, 'uploading')], [], 'nothing stays on the local disk')

    t.ok(bytes.equals((await download(server, data, bo)).bytes))
    const part = await download(server, data, bo, { range: 'bytes=5000000-5000099' })
    t.ok(bytes.subarray(5_000_000, 5_000_100).equals(part.bytes))
    t.match(await download(server, empty, bo), { status: 200, bytes: { length: 0 } })
    t.match(await download(server, `${photo}/thumbnail`, bo), {
      status: 200,
      headers: { 'content-type': 'image/jpeg' },
    })

    await ann.delete(`/api/messages/${message.id}`)
    await until(async () => (await keys()).length === 0)

    const wrong = await startRoom(t, { ...settings, LINKROOM_S3_SECRET_ACCESS_KEY: 'wrong' })
    t.match(await tryUpload(wrong.ann, 'a', 'a'), { status: 503, body: { message: /SignatureDoesNotMatch/ } })
  },
)

t.test('an upload fails clearly while the store is down', async (t) => {
  const [port] = await freePorts(1)
  const { server, ann } = await startRoom(t, {
    LINKROOM_S3_URL: `http://127.0.0.1:${port}/uploads`,
    LINKROOM_S3_ACCESS_KEY_ID: 'id',
    LINKROOM_S3_SECRET_ACCESS_KEY: 'secret',
  })
  t.match(await tryUpload(ann, 'a', 'a'), { status: 503, body: { code: 'unavailable', message: /ECONNREFUSED/ } })
  t.strictSame(stored(server, 'uploading'), [])
})

t.test('half of the settings stop the start', async (t) => {
  await t.rejects(startApp(t, { LINKROOM_S3_ACCESS_KEY_ID: 'id' }), /LINKROOM_S3_URL.*must be set together/)
})
