import t from 'tap'
import { freshSettings, onPostgres, until } from '../support/app.js'
import { startServer } from '../support/process.js'
import { startDingtalk } from '../support/stand-ins/index.js'
import { numbered, numbersIn, standIn, upTo, withMirrors } from './support.js'

// On PostgreSQL, each test waits out a dead server's lease.
t.setTimeout(120_000)

async function serve(t, settings) {
  const server = await startServer(settings)
  t.teardown(() => server.kill())
  return server
}

await t.test(
  'after kill -9 in the middle of a call, nothing is lost or doubled, and the pace is remembered',
  async (t) => {
    const robot = await standIn(t, startDingtalk)
    const first = await withMirrors(await serve(t, await freshSettings(t)))
    const { queue, change, path, drained } = await first.mirror(robot.destination())
    for (const _ of upTo(17)) await first.admin.post(`${path}/test`)
    await queue(numbered(30))
    robot.script('drop', 'hang')
    await change({ paused: false })
    await until(() => robot.requests.length === 19)
    await first.kill()

    const second = await serve(t, first.settings)
    const started = Date.now()
    await drained()
    t.ok(Date.now() - started < (onPostgres ? 15_000 : 5_000), 'a lone server waits for no lease')
    t.same(numbersIn(robot), upTo(30))
    t.equal((await second.admin.call('POST', `${path}/test`)).status, 429)
    t.equal(robot.requests.length, 20)
  },
)

const needsPostgres = { skip: !onPostgres && 'needs TEST_DATABASE_URL' }

await t.test(
  "servers share a robot's pace, and one takes over from a dead one within 15 s",
  needsPostgres,
  async (t) => {
    const robot = await standIn(t, startDingtalk)
    const settings = await freshSettings(t)
    const first = await withMirrors(await serve(t, settings))
    const { room, path, send } = await first.mirror(robot.destination())
    robot.script('hang')
    await send('event 0;')
    await until(() => robot.requests.length === 1)
    const [second, third] = await Promise.all([serve(t, settings), serve(t, settings)])
    for (const [index, text] of numbered(30).entries()) {
      if (index > 0) await [second, third][index % 2].as(first.ann.token).send(room, text)
    }
    await first.kill()
    const killed = Date.now()
    await until(() => robot.accepted.length > 0)
    t.ok(Date.now() - killed < 15_000)
    await until(() => numbersIn(robot).length >= 30)
    t.same(numbersIn(robot), upTo(30))

    await Promise.all(upTo(30).map((index) => [second, third][index % 2].admin.call('POST', `${path}/test`)))
    t.same([robot.requests.length, robot.refused], [20, []])
  },
)
