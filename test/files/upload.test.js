import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import t from 'tap'
import { limits } from '../../dist/protocol/limits.js'
import { until } from '../support/app.js'
import { picture } from '../support/site.js'
import { download, startRoom, stored, tryUpload, upload } from './support.js'

const { server, ann } = await startRoom(t)
const authorization = `Bearer ${ann.token}`
const bytesOf = async (file) => (await download(server, `/api/files/${file.id}`, ann)).bytes

async function post(body, query = '') {
  const options = { method: 'POST', headers: { authorization }, body, duplex: 'half' }
  const response = await fetch(`${server.url}/api/files${query}`, options)
  return { status: response.status, body: await response.json() }
}

function form(...files) {
  const made = new FormData()
  made.append('note', 'ignored')
  for (const [name, bytes, type] of files) made.append('file', new Blob([bytes], { type }), name)
  return made
}

/** An upload that stays open. */
function begin(headers) {
  const open = request(`${server.url}/api/files?name=big`, { method: 'POST', headers: { authorization, ...headers } })
  open.on('error', () => {}).flushHeaders()
  return open
}

t.test('the body is kept byte for byte, whatever type it is given', async (t) => {
  const bytes = randomBytes(3 * limits.bodyBytes)
  for (const [given, kept] of [
    ['Application/JSON; charset=gbk', 'application/json'],
    ['text/plain', 'text/plain'],
    ['application/x-www-form-urlencoded', 'application/octet-stream'],
    [undefined, 'application/octet-stream'],
  ]) {
    const file = await upload(ann, '季度报告 (终稿).bin', bytes, given)
    t.strictSame(file, { id: file.id, name: '季度报告 (终稿).bin', size: bytes.length, contentType: kept })
    t.ok(bytes.equals(await bytesOf(file)))
  }
  t.equal((await bytesOf(await upload(ann, 'empty', undefined))).length, 0)
})

t.test('a form with one file is an upload too', async (t) => {
  const { status, body } = await post(form(['会議メモ.txt', 'こんにちは', 'text/plain']))
  t.equal(status, 201)
  t.match(body, { name: '会議メモ.txt', contentType: 'text/plain', size: 15 })
  t.equal(String(await bytesOf(body)), 'こんにちは')
  t.match(await post(form()), { status: 400, body: { message: /no file/ } })
  t.match(await post(form(['a', 'a'], ['b', 'b'])), { status: 400, body: { message: /several files/ } })
})

t.test('a broken form is refused', async (t) => {
  const part = '--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nnever ends'
  for (const [type, body] of [
    ['multipart/form-data', 'no boundary'],
    ['multipart/form-data; boundary=x', 'no parts'],
    ['multipart/form-data; boundary=x', part],
  ]) {
    t.match(await ann.call('POST', '/api/files', body, { 'content-type': type }), { status: 400 })
  }
})

t.test('a name loses its folders and controls, and must not be empty or long', async (t) => {
  for (const [given, kept] of [
    ['../../secret.key', 'secret.key'],
    ['C:\\Users\\李\\简历.doc', '简历.doc'],
    ['a\r\nb\u202egpj.exe', 'abgpj.exe'],
  ]) {
    t.equal((await upload(ann, given, 'x')).name, kept)
  }
  for (const name of ['', ' ', '..', 'a/']) t.match((await tryUpload(ann, name, 'x')).body.message, /no name/)
  t.match((await tryUpload(ann, 'a'.repeat(256), 'x')).body.message, /over 255/)
})

t.test('a picture is known by its bytes, and gets a thumbnail', async (t) => {
  const file = await upload(ann, 'photo', await picture('jpeg', 1600, 900))
  t.strictSame(file.image, { width: 1600, height: 900 })
  const { bytes, headers } = await download(server, `/api/files/${file.id}/thumbnail`, ann)
  const { default: sharp } = await import('sharp')
  t.match(await sharp(bytes).metadata(), { width: 640, height: 360, format: 'jpeg' })
  t.equal(headers['content-type'], 'image/jpeg')

  const fake = await upload(ann, 'fake.png', 'not a picture', 'image/png')
  t.notOk(fake.image)
  t.equal((await download(server, `/api/files/${fake.id}/thumbnail`, ann)).status, 404)
})

t.test('the limit is exact, and nothing of a larger file is kept', async (t) => {
  const bytes = Buffer.alloc(limits.uploadBytes + 1)
  t.equal((await upload(ann, 'full', bytes.subarray(1))).size, limits.uploadBytes)
  const before = stored(server)
  const refusal = { status: 413, body: { code: 'too_large', message: /50 MiB/ } }
  t.match(await post(bytes, '?name=declared'), refusal)
  t.match(await post(new Blob([bytes, bytes]).stream(), '?name=chunked'), refusal)
  t.match(await post(form(['form', bytes])), refusal)
  t.strictSame(stored(server), before)
  t.strictSame(stored(server, 'uploading'), [])
})

t.test('a declared size past the limit is refused before any byte is sent', async (t) => {
  const open = begin({ 'content-length': 10 * limits.uploadBytes })
  t.equal((await once(open, 'response'))[0].statusCode, 413)
  open.destroy()
})

t.test('an upload that breaks off leaves nothing behind', async (t) => {
  const before = stored(server)
  const head = '--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
  for (const type of ['text/plain', 'multipart/form-data; boundary=x']) {
    const open = begin({ 'content-length': 1_000_000, 'content-type': type })
    open.write(head + 'x'.repeat(100_000))
    await until(() => stored(server, 'uploading').length === 1)
    open.destroy()
    await until(() => stored(server, 'uploading').length === 0)
  }
  t.strictSame(stored(server), before)
  t.strictSame(
    server.logs.filter(({ level }) => level >= 50),
    [],
  )
})

t.test('what a crash left half uploaded is cleared once it is old', async (t) => {
  const { server: first } = await startRoom(t)
  const spool = join(first.settings.LINKROOM_DATA_DIR, 'uploading')
  mkdirSync(spool)
  for (const name of ['new', 'old']) writeFileSync(join(spool, name), 'half')
  utimesSync(join(spool, 'old'), 1, 1)
  await first.restart()
  await until(() => stored(first, 'uploading').length === 1)
  t.strictSame(stored(first, 'uploading'), ['new'])
})
