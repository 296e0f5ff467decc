import fc from 'fast-check'
import { limits } from 'linkroom/client'
import t from 'tap'
import { startApp } from '../support/app.js'
import { connectFor, listen, numbered, startScripted } from './support.js'

const ack = { type: 'ack', messageId: 'm', seq: 1 }

t.test('commands of one tick share a frame, within the limits', async (t) => {
  const server = await startScripted(t, () => ack)
  const client = await connectFor(t, server.url, 'token')
  await Promise.all(numbered(50).map((text) => client.send('room', { text })))
  t.same(
    server.frames.map(({ commands }) => commands.length),
    [1, 50],
  )
  for (let count = 0; count < 5_000; count++) client.typing('r')
  await Promise.all(numbered(100).map(() => client.send('room', { text: '字'.repeat(limits.textLength) })))
  t.ok(
    server.frames.every(
      ({ bytes, commands }) => bytes <= limits.bodyBytes && commands.length <= limits.commandsPerFrame,
    ),
  )
})

t.test('a huge unawaited burst takes time in proportion to its size', async (t) => {
  const server = await startScripted(t, () => ack)
  const client = await connectFor(t, server.url, 'token')
  async function cpuPerSend(count) {
    const before = process.cpuUsage()
    await Promise.all(numbered(count).map((text) => client.send('room', { text })))
    server.frames.length = 0
    return process.cpuUsage(before).user / count
  }
  const few = await cpuPerSend(5_000)
  t.ok((await cpuPerSend(100_000)) < few * 5)
})

t.test('whatever is refused or lost on the way, sends are stored in order', async (t) => {
  const fault = fc.constantFrom('rate_limited', 'unavailable', 'lost before', 'lost after', 'invalid')
  const plans = fc.array(fc.tuple(fc.nat(80), fault), { maxLength: 8 })
  let faults
  let stored
  let invalid
  let seen
  const server = await startScripted(t, ({ text, run }, socket) => {
    if (socket.readyState !== socket.OPEN) return undefined
    const refusal = { type: 'error', code: 'unavailable', message: 'Refused.', retryAfter: 0.001 }
    if (socket.brokenRun === run) return refusal
    const code = faults.get(seen++)
    if (code === 'invalid' && !stored.has(text)) invalid.add(text)
    if (invalid.has(text)) return { ...refusal, code: 'invalid' }
    if (code === 'rate_limited' || code === 'unavailable') {
      socket.brokenRun = run
      return { ...refusal, code }
    }
    if (code !== 'lost before') stored.add(text)
    return code?.startsWith('lost') ? socket.terminate() : ack
  })
  const client = await connectFor(t, server.url, 'token', { maxReconnectDelayMs: 1 })
  const property = fc.asyncProperty(plans, async (plan) => {
    ;[faults, stored, invalid, seen] = [new Map(plan), new Set(), new Set(), 0]
    const texts = numbered(40)
    const results = await Promise.allSettled(texts.map((text) => client.send('room', { text })))
    const kept = texts.filter((text) => !invalid.has(text)).join()
    return [...stored].join() === kept && texts.filter((_, at) => results[at].status === 'fulfilled').join() === kept
  })
  await t.resolves(fc.assert(property, { seed: 8, numRuns: 40 }))
})

t.test("a burst past the server's rate limit is stored whole and in order", async (t) => {
  const server = await startApp(t)
  const bot = await server.user('Alerts', 'bot')
  const room = await bot.room()
  const client = await connectFor(t, server.url, bot.token)
  const heard = await listen(client, room)
  const texts = numbered(3_150)
  await Promise.all(texts.map((text) => client.send(room.id, { text })))
  await client.read(room.id)
  t.equal(heard.texts().join(), texts.join())
})
