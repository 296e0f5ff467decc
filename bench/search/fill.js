import { newId } from '../../dist/platform/ids.js'
import { linkroomClient, many } from '../support/protocols.js'

let state = 1
function random() {
  state = (state * 48_271) % 2_147_483_647
  return state / 2_147_483_647
}
/** Frequency falls off with rank, as in real text. */
const pick = (list) => list[Math.floor(list.length ** random()) - 1]
const made = (length, make) => Array.from({ length }, make)

const letter = () => String.fromCharCode(97 + random() * 26)
const english = [
  ...'the to and that with deploy release server deployment C review'.split(' '),
  ...made(20_000, () => made(3 + Math.floor(random() * 7), letter).join('')),
]
const characters = made(3_000, (_, rank) => String.fromCharCode(0x4e00 + rank * 5))
const chinese = [
  ...'的 了 我们 是 在 上海 发布 问题 服务器'.split(' '),
  ...made(20_000, () => pick(characters) + pick(characters)),
]

/** About 200 bytes. A third are in Chinese, and one in 10,000 says C++. */
function nextText() {
  if (random() < 1 / 3) return `${made(30, () => pick(chinese)).join('')}，${pick(english)}`
  return made(32, () => pick(english)).join(' ') + (random() < 1.5e-4 ? ' C++' : '.')
}

/** Sends `count` messages into each of `rooms` as `user`, all rooms at once, so that their messages interleave. */
async function send(server, user, rooms, count) {
  const clients = await many(rooms.length, (index) => linkroomClient(server.url, user.token, rooms[index].id))
  const sendAll = (client) =>
    new Promise((resolve) => {
      let [sent, acked] = [0, 0]
      client.onAcks = (acks) => {
        acked += acks
        if (acked === count) resolve(client.close())
        for (; sent < Math.min(count, acked + 10); sent++) client.send(nextText(), newId())
      }
      client.onAcks(0)
    })
  await Promise.all(clients.map(sendAll))
}

/**
 * Gives `server` 200 rooms that `reader` is in. `growTo(total)` sends mixed Chinese and English messages through the
 * socket until the rooms hold `total`, and resolves once all are indexed. `loner` is in one old, small room only.
 */
export async function createFiller(server) {
  const [reader, loner] = [await server.user('Reader'), await server.user('Loner')]
  const rooms = await many(200, () => server.admin.room([reader]))
  await send(server, server.admin, [await server.admin.room([loner])], 40)
  let each = 0
  async function growTo(total) {
    const more = Math.ceil(total / rooms.length) - each
    if (more > 0) await send(server, server.admin, rooms, more)
    each += Math.max(more, 0)
    const { seq } = await reader.get(`/api/rooms/${rooms[0].id}/messages?limit=1`)
    if (seq < each) throw new Error(`A room holds ${seq} messages, not ${each}`)
    const word = `filled${Date.now()}`
    await many(rooms.length, (index) => server.admin.send(rooms[index], word))
    while ((await reader.get(`/api/search?q=${word}&limit=200`)).messages.length < rooms.length);
  }
  return { rooms, reader, loner, growTo }
}
