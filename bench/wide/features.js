// Threads, embedding and integrations. Each case is as in cases.js, and may end with its server's settings.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { connect, Store } from '../../dist/client/index.js'
import { json, startBot } from '../../test/bots/support.js'
import { platforms, withBridges } from '../../test/bridge/support.js'
import { startBackend } from '../../test/embedding/support.js'
import { pushSettings, startPushService } from '../../test/push/support.js'
import { startCallback } from '../../test/sources/support.js'
import { until } from '../../test/support/app.js'
import { nextText } from '../support/payloads.js'
import { linkroomRoom, many } from '../support/protocols.js'
import { crowd, fill, filledRoom, repeat } from './cases.js'

/** Takes a test's place for the stand-ins, which here last as long as the process. */
const t = { teardown() {} }
const backend = await startBackend(t, () => ({ action: 'allow' }))
const people = (count) => Array.from({ length: count }, (_, n) => ({ sub: `customer-${n}`, name: `顾客 ${n}` }))

const sendCards = (user, room, size, fields) =>
  many(size, async (n) => {
    const url = `https://shop.test/orders/${n}`
    const { links } = await user.send(room, `${nextText()} ${url}`, fields?.(url))
    assert.equal(links[0].preview.title, url)
  })

const bridged = (name) => async (server, size) => {
  const platform = await platforms[name](t)
  const app = await withBridges(server)
  const { room } = await app.bridge(platform)
  return async () => {
    await many(size, (n) => platform.say(platform.id(['li', 'han', 'ann'][n % 3]), nextText()))
    assert.ok((await app.ann.get(`/api/rooms/${room.id}/messages?limit=1`)).seq >= size)
  }
}

export const featureCases = {
  threads: [
    'N replies by 20 followers, half by socket and half by SDK, then paged by REST',
    1_000,
    async (server, size) => {
      const { users, room, sockets } = await crowd(server, 20)
      const { id: threadId } = await users[0].send(room, 'root')
      const clients = await many(10, (n) => connect({ url: server.url, token: users[10 + n].token }))
      const reply = (n, text) =>
        n < 10 ? sockets[n].send(room, text, { threadId }) : clients[n - 10].send(room.id, { text, threadId })
      return async () => {
        await many(size, (n) => reply(n % 20, nextText()))
        for (const client of clients) client.close()
        await repeat(size / 200, async (page) => {
          const { messages } = await users[0].get(`/api/messages/${threadId}/thread?limit=200&after=${1 + page * 200}`)
          assert.equal(messages.length, 200)
        })
      }
    },
  ],
  receipts: [
    'N of the largest rooms that have receipts, all reading 10 messages one by one, socket',
    5,
    async (server, size) => {
      // The administrator is the twentieth member.
      const rooms = await many(size, () => crowd(server, 19))
      await many(size, (n) => fill(rooms[n].users[0], rooms[n].room, 10))
      const allRead = ({ receipts }) => receipts?.every(({ readSeq }) => readSeq === 10)
      async function read(socket, room) {
        await repeat(10, (n) => socket.command({ type: 'read', roomId: room.id, seq: n + 1 }))
        await socket.next(allRead)
      }
      return () => Promise.all(rooms.flatMap(({ room, sockets }) => sockets.map((socket) => read(socket, room))))
    },
  ],
  deleteRoom: [
    'Deleting a room of N messages, REST',
    2_000,
    async (server, size) => {
      const { room } = await filledRoom(server, size)
      const file = join(server.settings.LINKROOM_DATA_DIR, 'linkroom.db')
      const deletions = new Database(file, { readonly: true }).prepare('select 1 from room_deletions')
      // A large room is finished after the answer, and no route says when.
      return () => server.admin.delete(`/api/rooms/${room.id}`).then(() => until(() => !deletions.get()))
    },
  ],
  sources: [
    "N messages with a card from a source's callback, REST",
    100,
    async (server, size) => {
      const callback = await startCallback(t, ({ url }) => ({ title: url }))
      const room = await server.admin.room()
      await server.admin.post('/api/preview-sources', { hosts: ['shop.test'], roomIds: [room.id], url: callback.url })
      return () => sendCards(server.admin, room, size)
    },
  ],
  supplied: [
    "N messages with a bot's own card, REST",
    200,
    async (server, size) => {
      const room = await server.admin.room()
      return () => sendCards(server.admin, room, size, (url) => ({ previews: [{ url, title: url }] }))
    },
  ],
  beforeSend: [
    'N sends that a backend checks first, socket',
    300,
    async (server, size) => {
      const room = await server.admin.room()
      return () => fill(server.admin, room, size)
    },
    { LINKROOM_BEFORE_SEND_URL: backend.url },
  ],
  bots: [
    'N slash commands in 20 rooms, answered by a bot over HTTP',
    100,
    async (server, size) => {
      const bot = await startBot(t, server, 'Dice', (_call, response) => json(response, { text: nextText() }), ['roll'])
      const user = await server.user('Member')
      const socket = await user.socket()
      const rooms = await many(20, () => server.admin.room([user, bot]))
      await many(20, (n) => socket.subscribe(rooms[n]))
      return async () => {
        await many(size, (n) => socket.send(rooms[n % 20], `/roll ${n}`))
        await until(() => socket.items.filter(({ message }) => message?.sender?.id === bot.id).length === size)
      }
    },
  ],
  push: [
    'A message pushed to N subscribers',
    50,
    async (server, size) => {
      const service = await startPushService(t)
      const { users, room } = await linkroomRoom(server, size)
      const devices = await many(size, (n) => service.subscribe(users[n]))
      return () => server.admin.send(room, nextText()).then(() => until(() => devices.every(({ got }) => got.length)))
    },
    pushSettings,
  ],
  lark: ['N messages bridged in from Lark', 200, bridged('lark')],
  dingtalk: ['N messages bridged in from DingTalk', 200, bridged('dingtalk')],
  audit: [
    'Paging through N audit entries, with a filter that finds none after each page, REST',
    1_000,
    async (server, size) => {
      await many(size / 100, async (n) => {
        for (const members of [[], people(100)])
          await server.admin.put(`/api/rooms/external/${n}`, { name: 'Order', members })
      })
      const filters = ['action=user.erase', 'byId=nobody', 'userId=nobody', 'roomId=nowhere']
      let after = ''
      return () =>
        repeat(size / 100, async (page) => {
          const { entries, next } = await server.admin.get(`/api/audit?limit=100${after}`)
          assert.equal(entries.length, 100)
          after = `&after=${next}`
          await server.admin.get(`/api/audit?${filters[page % 4]}`)
        })
    },
  ],
  external: [
    'Putting an external room of N new members, and repeating it, REST',
    100,
    async (server, size) => () =>
      repeat(2, () => server.admin.put('/api/rooms/external/sale', { name: 'Sale', members: people(size) })),
  ],
  store: [
    "The SDK's store loading N rooms, then counting a message in each",
    200,
    async (server, size) => {
      const user = await server.user('Member')
      const rooms = await many(size, () => server.admin.room([user]))
      const socket = await server.admin.socket()
      return async () => {
        const client = await connect({ url: server.url, token: user.token })
        const store = new Store(client)
        await until(() => store.rooms.value?.length === size)
        await many(size, (n) => socket.send(rooms[n], nextText()))
        await until(() => store.rooms.value.every(({ unreadCount }) => unreadCount === 1))
        store.close()
        client.close()
      }
    },
  ],
}
