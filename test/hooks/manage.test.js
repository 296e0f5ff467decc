import { sql } from 'drizzle-orm'
import t from 'tap'
import { Pool } from 'undici'
import { hookRoom } from './support.js'

const hello = { text: 'private words' }

t.test('hooks are listed, rotated and revoked, and their secrets are kept nowhere', async (t) => {
  const { admin, ann, hook, post, messages, logs, platform } = await hookRoom(t, { LINKROOM_LOG_LEVEL: 'trace' })
  const other = await admin.post('/api/hooks', { roomId: (await ann.room()).id, name: 'Other' })
  const { url, ...listed } = hook
  t.strictSame((await admin.get(`/api/hooks?roomId=${hook.roomId}`)).hooks, [listed])
  t.match((await admin.get('/api/hooks')).hooks, [{ id: hook.id }, { id: other.id }])
  await post(hello)
  await post('{"text":private words')

  const rotated = await admin.post(`/api/hooks/${hook.id}/rotate`)
  const postToNew = () => post(hello, {}, new URL(rotated.url).pathname)
  t.match(await post(hello), { status: 404, body: 'no_service' })
  t.equal((await postToNew()).body, 'ok')
  const stored = JSON.stringify(await platform.db.execute(sql`select * from hooks`))

  await admin.delete(`/api/hooks/${hook.id}`)
  t.match(await postToNew(), { status: 404, body: 'no_service' })
  t.equal((await admin.call('DELETE', `/api/hooks/${hook.id}`)).status, 404)
  t.equal((await messages()).length, 2, 'its messages stay')
  t.notMatch(JSON.stringify(await ann.get(`/api/rooms/${hook.roomId}/members`)), hook.userId)
  t.match(
    logs.find(({ hookId }) => hookId === hook.id),
    { reason: 'malformed', address: '127.0.0.1' },
  )
  for (const secret of [url.split('/').at(-1), rotated.url.split('/').at(-1), 'private']) {
    t.notMatch(JSON.stringify(logs) + stored, secret)
  }
  t.equal((await admin.call('POST', '/api/hooks', { roomId: 'nowhere', name: 'X' })).status, 404)
})

t.test("a hook's URL is under the public URL", async (t) => {
  const { hook } = await hookRoom(t, { LINKROOM_PUBLIC_URL: 'https://chat.example/' })
  t.match(hook.url, /^https:\/\/chat\.example\/hooks\/[a-z\d]{48}$/)
})

t.test('a hook stops while its bot may not write', async (t) => {
  const { admin, ann, room, hook, post, messages } = await hookRoom(t)
  const member = `/api/rooms/${room.id}/members/${hook.userId}`
  await ann.delete(member)
  t.match(await post(hello), { status: 404, body: 'channel_not_found' })
  await ann.put(member)
  await ann.patch(`/api/rooms/${room.id}`, { archived: true })
  t.match(await post(hello), { status: 410, body: 'channel_is_archived' })
  await ann.patch(`/api/rooms/${room.id}`, { archived: false })
  await admin.patch(`/api/users/${hook.userId}`, { disabled: true })
  t.match(await post(hello), { status: 403, body: 'action_prohibited' })
  await admin.patch(`/api/users/${hook.userId}`, { disabled: false, name: 'Renamed' })
  t.equal((await post(hello)).body, 'ok')
  t.match(await messages(), { length: 1, 0: { sender: { name: 'Renamed' } } })
  await admin.delete(`/api/users/${hook.userId}`)
  t.match(await post(hello), { status: 404, body: 'no_service' })
})

t.test('a burst passes, and a flood is told when to come back', { timeout: 300_000 }, async (t) => {
  const { url, path } = await hookRoom(t)
  const pool = new Pool(url, { connections: 50 })
  t.teardown(() => pool.close())
  const call = async () => {
    const { statusCode, headers, body } = await pool.request({ method: 'POST', path, body: '{"text":"alert"}' })
    return { statusCode, headers, body: await body.text() }
  }
  let refused
  let calls = 0
  for (; !refused && calls < 9_000; calls += 250) {
    refused = (await Promise.all(Array.from({ length: 250 }, call))).find(({ body }) => body !== 'ok')
  }
  t.ok(calls > 2_500)
  t.match(refused, { statusCode: 429, headers: { 'retry-after': '1' }, body: 'rate_limited' })
})
