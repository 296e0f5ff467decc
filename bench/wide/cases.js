// Each case prepares a fresh server for a size, and gives the work to time.
import { randomBytes } from 'node:crypto'
import { connect } from '../../dist/client/index.js'
import { until } from '../../test/support/app.js'
import { startMirroredRoom } from '../../test/support/mirrored-room.js'
import { startSite } from '../../test/support/site.js'
import { deferred } from '../support/load.js'
import { nextText } from '../support/payloads.js'
import { linkroomRoom, many } from '../support/protocols.js'

/** Sends `count` messages through one socket, a thousand at a time. */
export async function fill(user, room, count, fields = () => ({})) {
  const socket = await user.socket()
  for (let sent = 0; sent < count; sent += 1000) {
    const answers = await Promise.all(
      Array.from({ length: Math.min(1000, count - sent) }, (_, n) => socket.send(room, nextText(), fields(sent + n))),
    )
    const refusal = answers.find(({ type }) => type === 'error')
    if (refusal) throw new Error(refusal.message)
  }
  socket.close()
}

export async function filledRoom(server, count) {
  const { users, room, settle } = await linkroomRoom(server, 2)
  await fill(users[0], room, count)
  await settle()
  return { room, sender: users[0], reader: users[1] }
}

/** A room whose members are all subscribed. */
export async function crowd(server, people) {
  const { users, room } = await linkroomRoom(server, people)
  const sockets = await many(people, (index) => users[index].socket())
  await many(people, (index) => sockets[index].subscribe(room))
  const everyoneHas = (seq) =>
    until(() => sockets.every(({ items }) => items.findLast((item) => item.roomId && item.seq)?.seq >= seq))
  return { users, room, sockets, everyoneHas }
}

export async function repeat(times, work) {
  for (let n = 0; n < times; n++) await work(n)
}

/** Title, the smaller size, and the preparation. The larger size is ten times that. */
export const cases = {
  signIn: [
    'N password sign-ins at once, REST',
    3,
    async (server, size) => {
      const accounts = await many(size, async (n) =>
        server.admin.post(`/api/users/${(await server.user(`User ${n}`)).id}/password`, { username: `user${n}` }),
      )
      return () => Promise.all(accounts.map((account) => server.anonymous.post('/api/session', account)))
    },
  ],
  sdkSends: [
    'N sends at once, SDK',
    5_000,
    async (server, size) => {
      const room = await server.admin.room()
      const client = await connect({ url: server.url, token: server.admin.token })
      return () =>
        Promise.all(Array.from({ length: size }, () => client.send(room.id, { text: nextText() }))).then(() =>
          client.close(),
        )
    },
  ],
  history: [
    'Paging back through N messages, REST',
    10_000,
    async (server, size) => {
      const { room, reader } = await filledRoom(server, size)
      return () =>
        repeat(size / 200, (page) =>
          reader.get(`/api/rooms/${room.id}/messages?limit=200&before=${size + 1 - page * 200}`),
        )
    },
  ],
  resume: [
    'Resuming N events, SDK',
    10_000,
    async (server, size) => {
      const { room, reader } = await filledRoom(server, size)
      const client = await connect({ url: server.url, token: reader.token })
      return async () => {
        const { promise, resolve } = deferred()
        await client.subscribe(room.id, ({ seq }) => seq === size && resolve(), { after: 0 })
        await promise
        client.close()
      }
    },
  ],
  reconnect: [
    'N clients reconnecting at once, 20 events behind',
    500,
    async (server, size) => {
      const { users, room } = await linkroomRoom(server, size)
      await fill(users[0], room, 20)
      return () =>
        Promise.all(
          users.map(async (user) => {
            const socket = await user.socket()
            await socket.subscribe(room, { after: 0 })
            await socket.next({ type: 'message.created', seq: 20 })
          }),
        )
    },
  ],
  roomList: [
    '100 room lists of a user in N rooms, REST',
    100,
    async (server, size) => {
      const user = await server.user('Member')
      await many(size, async () => server.admin.send(await server.admin.room([user]), `@Member ${nextText()}`))
      return () => repeat(100, () => user.get('/api/rooms'))
    },
  ],
  unread: [
    'N members marking a room read, socket',
    100,
    async (server, size) => {
      const { users, room, sockets, everyoneHas } = await crowd(server, size)
      await fill(users[0], room, 20)
      await everyoneHas(20)
      return () => Promise.all(sockets.map((socket) => socket.command({ type: 'read', roomId: room.id })))
    },
  ],
  search: [
    '100 searches among N messages, REST',
    10_000,
    async (server, size) => {
      const { reader } = await filledRoom(server, size)
      return () => repeat(100, () => reader.get(`/api/search?q=${nextText().split(/\W+/).slice(1, 3).join('+')}`))
    },
  ],
  edits: [
    '50 edits in turn, heard by a room of N, socket',
    100,
    async (server, size) => {
      const { room, sockets, everyoneHas } = await crowd(server, size)
      const { messageId } = await sockets[0].send(room, 'first')
      return () =>
        repeat(50, () => sockets[0].command({ type: 'edit', messageId, text: nextText() })).then(() => everyoneHas(51))
    },
  ],
  reactions: [
    'A room of N all reacting, and hearing it, socket',
    100,
    async (server, size) => {
      const { room, sockets, everyoneHas } = await crowd(server, size)
      const { messageId } = await sockets[0].send(room, 'vote')
      return () =>
        Promise.all([
          ...sockets.map((socket) => socket.command({ type: 'react', messageId, emoji: '👍' })),
          everyoneHas(size + 1),
        ])
    },
  ],
  presence: [
    'A room of N all asking who is online, and typing',
    100,
    async (server, size) => {
      const { room, sockets } = await crowd(server, size)
      const ask = (socket) => ['presence', 'typing'].map((type) => socket.command({ type, roomId: room.id }))
      return () => Promise.all(sockets.flatMap(ask))
    },
  ],
  upload: [
    'Uploading and downloading N MiB, REST',
    5,
    async (server, size) => {
      const bytes = randomBytes(size * 2 ** 20)
      const headers = { authorization: `Bearer ${server.admin.token}` }
      return async () => {
        const { id } = await server.admin.post('/api/files?name=large.bin', bytes)
        await (await fetch(`${server.url}/api/files/${id}`, { headers })).arrayBuffer()
      }
    },
  ],
  links: [
    'N messages in turn with ten new links each, REST',
    20,
    async (server, size) => {
      const site = await startSite()
      const room = await server.admin.room()
      const text = (n) => Array.from({ length: 10 }, (_, link) => `${site.url}/fast?title=${n}-${link}`).join(' ')
      return () => repeat(size, (n) => server.admin.send(room, text(n))).then(site.close)
    },
  ],
  hook: [
    'A hook post of N links, split into messages',
    3_000,
    async (server, size) => {
      const site = await startSite()
      const room = await server.admin.room()
      await (await server.admin.socket()).subscribe(room)
      const { url } = await server.admin.post('/api/hooks', { roomId: room.id, name: 'Alerts' })
      const text = Array.from({ length: size }, (_, n) => `${site.url}/fast?${n}`).join(' ')
      return () => server.anonymous.post(new URL(url).pathname, { text }).then(site.close)
    },
  ],
  mirrored: [
    'N sends to a room mirrored to DingTalk and Lark, socket',
    2_000,
    async (server, size) => {
      const { room } = await startMirroredRoom(server)
      return () => fill(server.admin, room, size)
    },
  ],
  callback: [
    'A callback that changes N tasks',
    1_000,
    async (server, size) => {
      const room = await server.admin.room()
      await fill(server.admin, room, size, (number) => ({ task: { type: 'job', number } }))
      await (await server.admin.socket()).subscribe(room)
      const { key } = await server.admin.post('/api/channels', { name: 'Jobs', roomIds: [room.id] })
      const body = { match: { type: 'job' }, status: 'approved' }
      return async () => {
        const answer = await server.anonymous.call('POST', '/open/callback/status-sync', body, {
          'x-channel-auth': key,
        })
        if (answer.body.changed !== size) throw new Error(JSON.stringify(answer.body))
      }
    },
  ],
  export: [
    'Exporting N messages, REST',
    10_000,
    async (server, size) => {
      const { room } = await filledRoom(server, size)
      return () => server.admin.get(`/api/rooms/${room.id}/export`)
    },
  ],
  erase: [
    'Erasing a user who wrote N messages, REST',
    5_000,
    async (server, size) => {
      const { sender } = await filledRoom(server, size)
      return () => server.admin.delete(`/api/users/${sender.id}`)
    },
  ],
}
