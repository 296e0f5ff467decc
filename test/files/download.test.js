import { randomBytes } from 'node:crypto'
import contentDisposition from 'content-disposition'
import t from 'tap'
import { makeGrant } from '../../dist/files/grants.js'
import { picture } from '../support/site.js'
import { download, startRoom, upload } from './support.js'

const { server, ann, bo, eve, room } = await startRoom(t)
const get = (file, user, headers) => download(server, `/api/files/${file.id}`, user, headers)

t.test("a file is its uploader's until it is sent, and then its room's", async (t) => {
  const file = await upload(ann, 'plan.txt', 'the plan')
  const statuses = () => Promise.all([ann, bo, eve, undefined].map(async (user) => (await get(file, user)).status))
  t.strictSame(await statuses(), [200, 404, 404, 401])
  const own = await ann.room([bo])
  await ann.send(own, '', { fileIds: [file.id] })
  t.strictSame(await statuses(), [200, 200, 404, 401])
  t.equal((await eve.call('POST', `/api/files/${file.id}/sign`)).status, 404)
  const { etag } = (await get(file, bo)).headers
  t.equal((await get(file, bo, { 'if-none-match': etag })).status, 304)
  await ann.delete(`/api/rooms/${own.id}/members/${bo.id}`)
  t.equal((await get(file, bo, { 'if-none-match': etag })).status, 404)
})

t.test('a signed path needs no token, and is good for one file and a short time', async (t) => {
  const bytes = await picture('png')
  const [file, other] = [await upload(ann, 'a.png', bytes, 'image/png'), await upload(ann, 'b', 'other')]
  const message = await ann.send(room, '', { fileIds: [file.id] })
  const { path, thumbnailPath, expiresAt } = await bo.post(`/api/files/${file.id}/sign`)
  t.ok(bytes.equals((await download(server, path)).bytes))
  t.match(await download(server, thumbnailPath), { status: 200, headers: { 'content-type': /^image/ } })
  t.ok(Date.parse(expiresAt) <= Date.now() + 10 * 60_000)
  t.equal((await ann.post(`/api/files/${other.id}/sign`)).thumbnailPath, null)

  const expired = `/files/${file.id}/${makeGrant(server.platform.keys, file.id, Date.now() - 1)}`
  const extended = path.replace(/\/(\d+)\./, '/9$1.')
  for (const bad of [path.replace(file.id, other.id), extended, expired, `/files/${file.id}/x`]) {
    t.equal((await download(server, bad)).status, 403)
  }
  await ann.delete(`/api/messages/${message.id}`)
  t.equal((await download(server, path)).status, 404)
})

t.test('ranges', async (t) => {
  const bytes = randomBytes(1000)
  const file = await upload(ann, 'clip.mp4', bytes, 'video/mp4')
  for (const [range, start, end] of [
    ['0-0', 0, 0],
    ['100-199', 100, 199],
    ['900-', 900, 999],
    ['-10', 990, 999],
    ['-5000', 0, 999],
    ['990-5000', 990, 999],
  ]) {
    const got = await get(file, ann, { range: `bytes=${range}` })
    t.match(got, { status: 206, headers: { 'content-range': `bytes ${start}-${end}/1000` } })
    t.ok(got.bytes.equals(bytes.subarray(start, end + 1)), range)
  }
  t.match(await get(file, ann, { range: 'bytes=1000-' }), { status: 416, headers: { 'content-range': 'bytes */1000' } })
  for (const headers of [
    { range: 'bytes=0-1,5-6' },
    { range: 'lines=1-2' },
    { range: 'bytes=0-1', 'if-range': '"x"' },
  ]) {
    t.ok((await get(file, ann, headers)).bytes.equals(bytes))
  }
  t.match(await ann.call('HEAD', `/api/files/${file.id}`), { status: 200, headers: { 'content-length': '1000' } })
})

t.test('a name reaches the browser intact', async (t) => {
  for (const name of ['季度报告 2024（终稿）.pdf', 'résumé.txt', 'a"; filename="b.exe', '100%41 😀.txt']) {
    const header = (await get(await upload(ann, name, 'x'), ann)).headers['content-disposition']
    t.match(header, /^[ -~]+$/)
    t.equal(contentDisposition.parse(header).parameters.filename, name)
  }
})

t.test('no upload is served as a page or a script', async (t) => {
  const page = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
  const guarded = { 'x-content-type-options': 'nosniff', 'content-security-policy': /sandbox/ }
  for (const type of ['text/html', 'image/svg+xml', 'application/xhtml+xml', 'text/javascript', 'video/x+xml']) {
    const file = await upload(ann, 'page.html', page, type)
    t.notOk(file.image)
    const saved = { 'content-type': 'application/octet-stream', 'content-disposition': /^attachment/ }
    t.match((await get(file, ann)).headers, { ...guarded, ...saved })
  }
  const image = await upload(ann, 'page.png', page, 'image/png')
  t.match((await get(image, ann)).headers, {
    ...guarded,
    'content-type': 'image/png',
    'content-disposition': /^inline/,
  })
  const { headers } = await download(server, `/api/files/${image.id}?download=true`, ann)
  t.match(headers['content-disposition'], /^attachment/)
})
