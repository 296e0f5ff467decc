import t from 'tap'
import { standIn } from '../mirror/support.js'
import { until } from '../support/app.js'
import { startDingtalk, startLark } from '../support/stand-ins/index.js'
import { taskRoom } from './support.js'

const url = 'https://erp.example/42'

/** A task room whose `mirror(body)` adds a destination, and mirrors both task events to it unless told otherwise. */
async function mirroredRoom(t) {
  const server = await taskRoom(t)
  const { admin, room } = server
  async function mirror(body, events = ['message.created', 'task.updated']) {
    const destination = await admin.post('/api/destinations', body)
    if (events) await admin.post('/api/mirrors', { roomId: room.id, destinationId: destination.id, events })
    return destination
  }
  const drained = () => until(async () => (await admin.get('/api/deliveries?status=pending')).deliveries.length === 0)
  const set = (status, more) => server.sync({ match: { numbers: [42] }, status, ...more })
  return { ...server, mirror, drained, set }
}

const header = ({ card }) => [card.header.template, card.header.title.content]

t.test('queued changes each get a card of their own status', async (t) => {
  const { admin, ann, ask, set, mirror, drained } = await mirroredRoom(t)
  const [lark, dingtalk] = [await standIn(t, startLark), await standIn(t, startDingtalk)]
  const paths = [await mirror(lark.destination()), await mirror(dingtalk.destination())].map(
    ({ id }) => `/api/destinations/${id}`,
  )
  for (const path of paths) await admin.patch(path, { paused: true })
  const fields = [
    { label: '大小', value: 1_179_648, unit: 'bytes' },
    { label: '耗时', value: 90, unit: 'seconds' },
    { label: '空', value: '' },
  ]
  const { task } = await ask({ type: '采购', number: 42, url, fields })
  await ann.patch(`/api/tasks/${task.id}`, { status: 'rejected', opinion: '超出预算 <at id=all></at>' })
  await set('approved')
  await set('approved', { opinion: 'not mirrored' })
  await set('已发货')
  for (const path of paths) await admin.patch(path, { paused: false })
  await drained()

  t.same(lark.accepted.map(header), [
    ['orange', '【待审批】采购申请单'],
    ['red', '【已驳回】采购申请单'],
    ['green', '【已通过】采购申请单'],
    ['blue', '【已发货】采购申请单'],
  ])
  t.same(
    dingtalk.accepted.map(({ title }) => title),
    ['🟠 【待审批】采购申请单', '🔴 【已驳回】采购申请单', '🟢 【已通过】采购申请单', '🔵 【已发货】采购申请单'],
  )
  for (const { accepted, refused, flags } of [lark, dingtalk]) {
    const [pending, rejected, approved] = accepted.map(({ text }) => text)
    t.match(pending, '单号：42\n申请人：Deploy\n大小：1.13 MB\n耗时：1分30秒\nPlease look')
    t.match(rejected, '操作人：Ann\n驳回原因：超出预算 <at id=all></at>\n')
    t.match(approved, '操作人：System_Auto_Bot\n大小')
    t.same(
      accepted.map(({ button, mentions }) => [button, mentions]),
      Array(4).fill([url, []]),
    )
    t.same([refused, flags], [[], []])
  }
})

t.test('a bare task in English leaves no holes, and the largest one fits', async (t) => {
  const { bot, room, ask, set, mirror, drained } = await mirroredRoom(t)
  const platforms = [await standIn(t, startLark), await standIn(t, startDingtalk)]
  for (const platform of platforms) await mirror(platform.destination({ language: 'en' }))
  await bot.send(room, '', { task: { type: 'Leave', number: 42 } })
  await set('rejected')
  await set('rejected', { forceNotify: true })
  const fields = Array.from({ length: 30 }, (_, at) => ({ label: `L${at}`, value: '字'.repeat(2000) }))
  await ask({ number: 'large', fields })
  await drained()
  for (const { accepted, refused } of platforms) {
    t.match(accepted[0].text, /\[Pending\] Leave request\nNumber: 42\nRequested by: Deploy$/)
    t.match(
      accepted[1].text,
      /\[Rejected\] Leave request\nNumber: 42\nRequested by: Deploy\nOperator: System_Auto_Bot$/,
    )
    t.equal(accepted[1].button, undefined)
    t.equal(accepted[2].text, accepted[1].text)
    t.match(accepted[3].text, /Number: large.*L20.*shortened/s)
    t.same(refused, [])
  }
})

t.test('a callback does not wait for its cards, and more than the pace allows go in digests', async (t) => {
  const { ask, sync, mirror } = await mirroredRoom(t)
  const [lark, stuck] = [await standIn(t, startLark), await standIn(t, startDingtalk)]
  stuck.rule = () => 'hang'
  for (const platform of [lark, stuck]) await mirror(platform.destination(), ['task.updated'])
  await Promise.all(Array.from({ length: 200 }, (_, number) => ask({ number })))
  const body = { match: { type: 'deploy' }, status: 'rejected', opinion: 'Frozen' }
  t.same((await sync(body)).body, { matched: 200, changed: 200 })
  const digest = await until(() => lark.accepted.find(({ text }) => text.includes('条动态')))
  t.match(digest.text, /【已驳回】deploy \d+ · System_Auto_Bot · Frozen/)
  t.same([lark.refused, stuck.accepted], [[], []])
  await stuck.close()
})

t.test('the Lark users whom a task names are told of approval and rejection', async (t) => {
  const { bot, room, ask, set, mirror, drained, admin } = await mirroredRoom(t)
  const lark = await standIn(t, startLark)
  const { id: destinationId } = await mirror(lark.appDestination(), null)
  const task = { type: 'deploy', number: 42, notify: { destinationId, openIds: ['ou_kim'] } }
  t.match(await bot.call('POST', `/api/rooms/${room.id}/messages`, { text: '', task }), {
    status: 403,
    body: { message: /openRoomIds/ },
  })

  await admin.patch(`/api/destinations/${destinationId}`, { openRoomIds: [room.id] })
  await ask(task)
  await set('running')
  await set('approved')
  await drained()
  t.same(
    lark.accepted.map((card) => [card.to, ...header(card)]),
    [[['ou_kim'], 'green', '【已通过】deploy申请单']],
  )

  const openIds = Array.from({ length: 250 }, (_, at) => `ou_${at}`)
  const many = await ask({ number: 43, notify: { destinationId, openIds }, approverIds: [bot.id] })
  await bot.patch(`/api/tasks/${many.task.id}`, { status: 'rejected' })
  await drained()
  t.same(
    lark.accepted
      .slice(1)
      .flatMap(({ to }) => to)
      .sort(),
    openIds.toSorted(),
  )
  t.equal(lark.accepted.length, 3, 'by batch')
})
