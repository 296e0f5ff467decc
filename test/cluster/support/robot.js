import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** A destination on loopback. It records `calls`, and answers as DingTalk does once `gate` has resolved. */
export async function startRobot(t) {
  const robot = { calls: [], gate: undefined }
  const server = createServer(async (request, response) => {
    robot.calls.push({ at: Date.now(), headers: request.headers, body: await text(request).catch(() => '') })
    await robot.gate
    response.setHeader('content-type', 'application/json').end('{"errcode":0,"errmsg":"ok","code":0,"msg":"success"}')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return Object.assign(robot, { url: `http://127.0.0.1:${server.address().port}` })
}

/** Mirrors a room's new messages to a new destination, which it gives. */
export async function mirrorTo({ admin }, room, fields) {
  const destination = await admin.post('/api/destinations', { name: 'Robot', ...fields })
  const events = ['message.created']
  return {
    ...destination,
    mirror: await admin.post('/api/mirrors', { roomId: room.id, destinationId: destination.id, events }),
  }
}
