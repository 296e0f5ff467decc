import t from 'tap'
import { freshSettings, until } from '../support/app.js'
import { gatedSite } from '../support/gated-site.js'
import { startServer } from '../support/process.js'

t.test('SIGTERM finishes sends in flight, tells clients to come back, and exits', async (t) => {
  const site = await gatedSite(t)
  const server = await startServer(await freshSettings(t))
  t.teardown(() => server.kill())
  const room = await server.admin.room()
  const [socket, idle] = await Promise.all([server.admin.socket(), server.admin.socket()])
  const sends = [socket.send(room, site.url('held1')), server.admin.send(room, site.url('held2'))]
  await until(() => site.asked.length === 2)

  const exited = server.kill('SIGTERM')
  t.same((await Promise.all(sends)).map(({ seq }) => seq).sort(), [1, 2])
  t.same(await Promise.all([socket.closed, idle.closed]), [1012, 1012])
  t.equal((await exited).code, 0, 'a stop that overruns its time exits with 1')

  site.release('held1')
  site.release('held2')
  const restarted = await startServer(server.settings)
  t.teardown(() => restarted.kill())
  const statuses = async () =>
    (await server.admin.get(`/api/rooms/${room.id}/messages`)).messages.map(({ links }) => links[0].status)
  await until(async () => !(await statuses()).includes('pending'))
  t.same(await statuses(), ['ready', 'ready'], 'cards cut short by the stop are fetched after it')
})
