import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { startDingtalk, startLark } from '../support/stand-ins/index.js'
import { messageEvents, numbered, numbersIn, standIn, startMirrorApp, upTo } from './support.js'

const app = await startMirrorApp(t, { LINKROOM_RATE_LIMIT: 'off' })
const edit = ({ id }, text) => app.ann.patch(`/api/messages/${id}`, { text })
t.jobs = 20

async function mirrored(t, rule) {
  const lark = await standIn(t, startLark)
  return { lark, ...(await app.mirror(lark.appDestination({ language: 'en' }), rule)) }
}

t.test('a message has one pending update, and new messages go first', async (t) => {
  const { lark, send, change, drained, deliveries } = await mirrored(t, { events: messageEvents })
  const message = await send('v')
  await drained()
  await change({ paused: true })
  for (const version of upTo(40)) await edit(message, `v${version}`)
  await send('alert')
  t.ok((await deliveries('pending')).length <= 3)
  // During the gap between two cards, an update would go first.
  await sleep(250)
  await change({ paused: false })
  await drained()
  t.match(lark.updates, { length: 1, 0: { text: /v39$/ } })
  t.match(lark.accepted, { length: 2, 1: { text: 'alert' } })
  t.equal(lark.requests.at(-1).method, 'PATCH')
})

t.test('waiting edits of one message are one card on a robot', async (t) => {
  const robot = await standIn(t, startDingtalk)
  const { send, change, drained } = await app.mirror(robot.destination(), { events: messageEvents })
  const message = await send('v')
  await drained()
  await change({ paused: true })
  for (const version of upTo(5)) await edit(message, `v${version}`)
  await change({ paused: false })
  await drained()
  t.match(robot.accepted, { length: 2, 1: { text: /v4$/ } })
})

t.test("a settled task's card changes in place, also if it was settled while the card waited", async (t) => {
  const { lark, room, queue, change, drained } = await mirrored(t)
  const bo = await app.user('Bo')
  await app.ann.put(`/api/rooms/${room.id}/members/${bo.id}`)
  const tasks = []
  for (const number of ['1', '2']) tasks.push((await queue(['please'], { task: { type: 'Leave', number } }))[0].task)
  await bo.patch(`/api/tasks/${tasks[0].id}`, { status: 'approved' })
  await change({ paused: false })
  await drained()
  await bo.patch(`/api/tasks/${tasks[1].id}`, { status: 'rejected', opinion: 'too long' })
  await drained()
  t.match(lark.accepted, {
    length: 2,
    0: { color: 'green', title: '[Approved]', text: 'Operator: Bo' },
    1: { color: 'red', text: 'too long' },
  })
})

t.test('a sent digest loses a deleted message and follows an edit', async (t) => {
  const { lark, queue, change, drained } = await mirrored(t)
  const sent = await queue(numbered(30))
  await change({ paused: false })
  await drained()
  await app.ann.delete(`/api/messages/${sent[3].id}`)
  await edit(sent[5], 'event 500;')
  await drained()
  t.same(numbersIn(lark), upTo(30).with(5, 500).toSpliced(3, 1))
  t.match(lark.accepted, { length: 1, 0: { title: '29 events' } })
  await change({ paused: true })
  for (const { id } of sent.toSpliced(3, 1)) await app.ann.delete(`/api/messages/${id}`)
  await change({ paused: false })
  await drained()
  t.same([numbersIn(lark), lark.refused], [[], []])
})
