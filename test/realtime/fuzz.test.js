import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { commands } from '../../dist/protocol/socket.js'
import { startApp } from '../support/app.js'

const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
const ann = await server.user('Ann')
const room = await ann.room()
const message = await ann.send(room, 'a target')
const socket = await ann.socket()

const text = fc.oneof(
  fc.string(),
  fc.fullUnicodeString(),
  fc.string16bits(),
  fc.constantFrom('@Ann', '👍', '__proto__'),
)
const plausible = { roomId: room.id, messageId: message.id, replyToId: message.id, text: 'hi', emoji: '👍', index: 0 }
const anything = fc.oneof(text, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(2 ** 31, 2 ** 53, 1e308, -1, 0.5))

/** A command whose fields are each right, or anything at all. */
const command = fc.constantFrom(...Object.keys(commands)).chain((type) => {
  const { properties, required } = commands[type]
  const names = Object.keys(properties).filter((name) => name !== 'type' && name !== 'id')
  const value = (name) =>
    name in plausible ? fc.oneof({ arbitrary: fc.constant(plausible[name]), weight: 3 }, anything) : anything
  const fields = Object.fromEntries(names.map((name) => [name, value(name)]))
  return fc.record({ type: fc.constant(type), ...fields }, { requiredKeys: required })
})

t.test('any command gets one answer, and never an internal error', async (t) => {
  const property = fc.asyncProperty(fc.array(command, { maxLength: 10 }), async (batch) => {
    for (const answer of await Promise.all(batch.map(socket.command))) assert.notEqual(answer.code, 'internal')
  })
  await t.resolves(fc.assert(property, { seed: 11, numRuns: 400 }))
})

t.test('any frame leaves the connection working', async (t) => {
  const property = fc.asyncProperty(fc.oneof(text, fc.json(), fc.uint8Array()), async (frame) => {
    socket.ws.send(frame)
    assert.equal((await socket.command({ type: 'ping' })).type, 'ack')
  })
  await t.resolves(fc.assert(property, { seed: 12, numRuns: 400 }))
  t.notOk(socket.items.some(({ code }) => code === 'internal'))
})
