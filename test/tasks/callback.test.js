import { sql } from 'drizzle-orm'
import t from 'tap'
import { taskRoom } from './support.js'

const approveAll = { match: { type: 'deploy' }, status: 'approved' }

t.test("a callback changes the matching tasks of its channel's rooms", async (t) => {
  const { bot, ann, channel, ask, sync, taskOf, historyOf, updates } = await taskRoom(t)
  const hits = [await ask({ number: '42' }), await ask({ number: 42 }), await ask({ number: 'A-7' })]
  const misses = [
    await ask({ number: '42', type: 'leave' }),
    await ask({ number: '042' }),
    await ask({ number: '42' }, await ann.room([bot])),
  ]
  const body = { match: { type: 'deploy', numbers: [42, 'A-7', 'none'] }, status: 'rejected', opinion: 'Over budget' }
  t.match(await sync(body), { status: 200, body: { matched: 3, changed: 3 } })
  for (const hit of hits) {
    t.match(await taskOf(hit), { status: 'rejected', operator: 'System_Auto_Bot', opinion: 'Over budget' })
  }
  for (const miss of misses) t.equal((await taskOf(miss)).status, 'pending')
  t.match(await historyOf(hits[0]), [{ user: null, channel: { id: channel.id, name: 'ERP' }, status: 'rejected' }])

  t.same((await sync(body)).body, { matched: 3, changed: 0 }, 'a resend is harmless')
  t.same(
    (await updates()).map(({ message }) => message.id),
    hits.map(({ id }) => id),
  )
  t.same((await sync({ match: { status: 'REJECTED' }, status: 'approved' })).body, { matched: 3, changed: 3 })
  t.match(await taskOf(hits[0]), { status: 'approved', opinion: null }, "the rejection's opinion goes with it")
  t.same((await updates())[0].change.status, 'rejected', 'a replayed event keeps its own status')
})

t.test('fields merge by label, and only a new status or forceNotify is for mirrors', async (t) => {
  const { ann, ask, sync, taskOf, historyOf, updates } = await taskRoom(t)
  const size = { label: 'Size', value: 1, unit: 'bytes' }
  const message = await ask({ fields: [size, { label: 'Env', value: 'prod' }] })
  await ann.patch(`/api/tasks/${message.task.id}`, { status: 'approved', opinion: 'Go' })
  const took = { label: 'Took', value: 90, unit: 'seconds' }
  const fields = [took, { ...size, value: 2 }, { value: 'prod', label: 'Env' }]
  t.same((await sync({ ...approveAll, fields })).body, { matched: 1, changed: 1 })
  t.hasStrict(await taskOf(message), {
    operator: 'Ann',
    opinion: 'Go',
    fields: [{ ...size, value: 2 }, { label: 'Env', value: 'prod' }, took],
  })
  t.hasStrict((await historyOf(message))[1], { operator: 'System_Auto_Bot', fields: fields.slice(0, 2) })
  t.same((await sync({ ...approveAll, fields })).body, { matched: 1, changed: 0 })
  t.same((await sync({ ...approveAll, opinion: 'Checked' })).body, { matched: 1, changed: 1 })
  t.same((await sync({ ...approveAll, forceNotify: true })).body, { matched: 1, changed: 0 })
  t.same((await sync({ ...approveAll, opinion: null })).body, { matched: 1, changed: 1 })
  t.same(
    (await updates()).map(({ change }) => [change.notify, change.opinion]),
    [
      [true, 'Go'],
      [false, 'Go'],
      [false, 'Checked'],
      [true, 'Checked'],
      [false, null],
    ],
  )
  const [first, second] = await historyOf(message)
  t.same((await ann.get(`/api/tasks/${message.task.id}/history?after=${first.seq}&limit=1`)).changes, [second])
})

t.test('an Idempotency-Key makes a forced callback safe to resend', async (t) => {
  const { admin, room, ask, sync, updates, restart } = await taskRoom(t)
  await ask()
  const forced = { ...approveAll, forceNotify: true }
  const headers = { 'idempotency-key': 'k1' }
  const answers = await Promise.all([1, 2, 3].map(() => sync(forced, headers)))
  await restart()
  answers.push(await sync({ forceNotify: true, ...approveAll }, headers))
  for (const { body } of answers) t.same(body, { matched: 1, changed: 1 })
  t.equal((await updates()).length, 1)
  t.match(await sync({ ...forced, status: 'rejected' }, headers), { status: 409, body: { message: /Idempotency-Key/ } })
  t.equal((await sync(forced, { 'idempotency-key': 'k'.repeat(256) })).status, 400)
  const other = await admin.post('/api/channels', { name: 'Other', roomIds: [room.id] })
  await sync(forced, { ...headers, 'x-channel-auth': other.key })
  t.equal((await updates()).length, 2, 'each channel has its own keys')
})

t.test('a bad callback is a 400 that names the cause, and changes nothing', async (t) => {
  const { ask, sync, updates } = await taskRoom(t)
  await ask()
  await ask({ number: 'full', fields: Array.from({ length: 30 }, (_, at) => ({ label: `L${at}`, value: at })) })
  for (const [body, cause] of [
    [{ match: undefined }, /^match is required/],
    [{ match: {} }, /^match must not be empty/],
    [{ match: { numbers: [] } }, /^match.numbers must not be empty/],
    [{ match: { type: 'deploy', numbers: [''] } }, /^match.numbers.0/],
    [{ match: { numbers: [1.5] } }, /^match.numbers.0/],
    [{ match: { numbers: '1' } }, /^match.numbers/],
    [{ match: { type: '' } }, /^match.type/],
    [{ match: { type: null } }, /^match.type/],
    [{ match: { status: ' ' } }, /^match.status/],
    [{ match: { type: 'deploy', number: '1' } }, /match.number" is not a known field/],
    [{ state: 'x' }, /state/],
    [{ status: '' }, /^status/],
    [{ forceNotify: 'yes' }, /^forceNotify/],
    [{ fields: [{ label: 'A', value: {} }] }, /^fields.0.value/],
    [{ fields: [{ label: 'One more', value: 1 }] }, /^fields.*"full".*limit of 30/],
  ]) {
    t.match(await sync({ ...approveAll, ...body }), { status: 400, body: { code: 'invalid', message: cause } })
  }
  t.same(await updates(), [])
})

t.test('a fault halfway leaves every task as it was', async (t) => {
  const { ask, sync, taskOf, updates, platform } = await taskRoom(t)
  const message = await ask()
  await platform.db.write((tx) => tx.execute(sql`alter table task_changes rename to gone`))
  t.capture(console, 'error')
  t.equal((await sync(approveAll)).status, 500)
  t.equal((await taskOf(message)).status, 'pending')
  t.same(await updates(), [])
})

t.test("a channel's key is checked first, stored hashed, rotated and revoked", async (t) => {
  const { admin, anonymous, bot, ann, room, channel, ask, sync, historyOf, logs, platform } = await taskRoom(t)
  const message = await ask()
  for (const key of [undefined, 'lrc_wrong-key', admin.token]) {
    const answer = await anonymous.call('POST', '/open/callback/status-sync', '{bad', key && { 'x-channel-auth': key })
    t.match(answer, { status: 401, body: { code: 'unauthorized' } })
  }
  t.equal(logs.filter(({ msg, address }) => msg === 'refused a callback' && address === '127.0.0.1').length, 3)
  const { key, ...listed } = channel
  t.strictSame(await admin.get('/api/channels'), { channels: [listed] })
  t.notOk(JSON.stringify(await platform.db.execute(sql`select * from channels`)).includes(key))

  const rotated = await admin.post(`/api/channels/${channel.id}/rotate`)
  const withNewKey = () => sync(approveAll, { 'x-channel-auth': rotated.key })
  t.equal((await sync(approveAll)).status, 401)
  const other = await ann.room([bot])
  await admin.patch(`/api/channels/${channel.id}`, { roomIds: [other.id] })
  t.equal((await withNewKey()).body.matched, 0)
  await admin.patch(`/api/channels/${channel.id}`, { name: 'SAP', roomIds: [other.id, room.id] })
  t.equal((await withNewKey()).body.matched, 1)

  await admin.delete(`/api/channels/${channel.id}`)
  t.equal((await withNewKey()).status, 401)
  t.equal((await admin.call('POST', `/api/channels/${channel.id}/rotate`)).status, 404)
  t.same(await admin.get('/api/channels'), { channels: [] })
  t.equal((await historyOf(message))[0].channel.name, 'SAP')
  for (const secret of [key, rotated.key, 'wrong-key', admin.token]) t.notOk(JSON.stringify(logs).includes(secret))
  t.match(await admin.call('POST', '/api/channels', { name: 'X', roomIds: ['nowhere'] }), {
    status: 404,
    body: { message: /nowhere/ },
  })
})
