import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { until } from '../support/app.js'
import { taskRoom } from './support.js'

const root = join(import.meta.dirname, '../..')
const { url, bot, ann, room } = await taskRoom(t)
const socket = await ann.socket()
await socket.subscribe(room)

function run(t, name, ...args) {
  const child = spawn(process.execPath, [join(root, 'examples/bots', name), ...args], {
    env: { LINKROOM_URL: url, BOT_TOKEN: bot.token, ROOM_ID: room.id },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  t.teardown(() => child.kill())
  let output = ''
  child.stdout.on('data', (text) => {
    output += text
  })
  return { output: () => output, exited: once(child, 'close').then(([code]) => [code, output.trim()]) }
}

t.test('the deploy approval exits as its task is settled', async (t) => {
  const settle = (status) => (message) => ann.patch(`/api/tasks/${message.task.id}`, { status })
  for (const [version, answer, result] of [
    ['v1', settle('approved'), [0, 'v1: approved by Ann']],
    ['v2', settle('rejected'), [1, 'v2: rejected by Ann']],
    ['v3', ({ id }) => ann.delete(`/api/messages/${id}`), [1, 'v3: withdrawn by a moderator']],
  ]) {
    const { exited } = run(t, 'deploy-approval.js', version)
    await answer((await socket.next(({ message }) => message?.task?.number === version)).message)
    t.same(await exited, result)
  }
})

t.test('the command bot answers a command, and nothing else', async (t) => {
  const { output } = run(t, 'command.js')
  await until(() => output().includes('Listening'))
  const { seq } = await ann.send(room, 'no /roll here')
  await bot.send(room, '/roll')
  const command = await ann.send(room, '/roll 1')
  await socket.next(({ message }) => message?.replyTo?.id === command.id)
  const { messages } = await ann.get(`/api/rooms/${room.id}/messages?after=${seq}`)
  t.same(
    messages.map(({ text }) => text),
    ['/roll', '/roll 1', 'Ann rolled 1'],
  )
})

t.test('the guide shows the examples as they are', async (t) => {
  const guide = readFileSync(join(root, 'docs/bots.md'), 'utf8')
  for (const name of ['deploy-approval.js', 'command.js']) {
    t.ok(guide.includes(readFileSync(join(root, 'examples/bots', name), 'utf8')), name)
  }
})
