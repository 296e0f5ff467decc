import { once } from 'node:events'
import { createServer } from 'node:http'
import { Api, limits } from 'linkroom/client'
import t from 'tap'
import { startApp } from '../support/app.js'

const server = await startApp(t)
const ann = await server.user('Ann')
const api = new Api({ url: server.url, token: ann.token })

t.test('parameters, query, body and an empty answer', async (t) => {
  const { id: roomId } = await api.request('POST /api/rooms', { body: { name: '发布' } })
  const send = (text) => api.request('POST /api/rooms/:roomId/messages', { params: { roomId }, body: { text } })
  await send('one')
  const { id: messageId } = await send('two')
  const params = { messageId, emoji: '#️⃣' }
  t.equal(await api.request('PUT /api/messages/:messageId/reactions/:emoji', { params }), undefined)
  const query = { limit: 1, before: undefined }
  const { messages } = await api.request('GET /api/rooms/:roomId/messages', { params: { roomId }, query })
  t.match(messages, [{ text: 'two', reactions: [{ emoji: '#️⃣' }] }])
})

t.test('refusals have a code and a status', async (t) => {
  const anonymous = new Api({ url: server.url })
  t.match(await anonymous.request('GET /health'), { status: 'ok' })
  await t.rejects(anonymous.request('GET /api/me'), { code: 'unauthorized', status: 401 })
  await t.rejects(api.request('POST /api/rooms', { body: {} }), { code: 'invalid', status: 400, message: /name/ })
  for (const messageId of [undefined, '', '..']) {
    await t.rejects(api.request('GET /api/messages/:messageId', { params: { messageId } }), { message: /messageId/ })
  }
  await t.rejects(api.request('GET /api/messages/:messageId', { params: { messageId: '../me' } }), { status: 404 })
  const error = await new Api({ url: server.url, token: 'two\nlines' }).request('GET /api/me').catch((each) => each)
  t.same([error.code, error.message.includes('lines'), error.cause], ['unauthorized', false, undefined])
})

t.test("a proxy's page, a dropped connection and an abort", async (t) => {
  const proxy = createServer((request, response) => {
    if (request.url === '/chat/health') response.writeHead(502).end('<h1>Bad Gateway</h1>')
    else if (request.url === '/chat/api/me') response.end('<h1>Sign in to the Wi-Fi</h1>')
    else if (request.method === 'POST') request.socket.destroy()
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => proxy.close().closeAllConnections())
  const behind = new Api({ url: `http://127.0.0.1:${proxy.address().port}/chat/` })
  await t.rejects(behind.request('GET /health'), { code: 'unavailable', status: 502 })
  await t.rejects(behind.request('GET /api/me'), { code: 'network', message: /not JSON/ })
  await t.rejects(behind.request('POST /api/rooms', { body: { name: 'x' } }), { code: 'network' })
  await t.rejects(behind.request('GET /api/rooms', { signal: AbortSignal.timeout(20) }), { name: 'TimeoutError' })
})

t.test('a file goes up, into a message, and comes down', async (t) => {
  const room = await ann.room()
  const file = await api.upload(new File(['{"a": 1}'], '季度 报告&.json', { type: 'application/json' }))
  t.match(file, { name: '季度 报告&.json', size: 8 })
  await ann.send(room, '', { fileIds: [file.id] })
  const response = await api.fetch('GET /api/files/:fileId', { params: { fileId: file.id } })
  t.equal(await response.text(), '{"a": 1}')
  const part = await api.fetch('GET /api/files/:fileId', {
    params: { fileId: file.id },
    headers: { range: 'bytes=1-3' },
  })
  t.equal(await part.text(), '"a"')
  await t.rejects(api.upload(Buffer.from('x')), { code: 'invalid' })
  await t.rejects(api.upload(new Blob([new Uint8Array(limits.uploadBytes + 1)])), { code: 'too_large' })
})
