import fastify from 'fastify'
import { store } from './store.js'

const app = fastify()
const body = {
  type: 'object',
  required: ['text'],
  properties: { text: { type: 'string', maxLength: 16_000 }, clientId: { type: 'string' } },
}
app.post('/api/rooms/:roomId/messages', { schema: { body } }, (request, reply) => {
  reply.code(201).send(store(request.params.roomId, request.headers.authorization, request.body))
})
console.log(`listening on ${await app.listen({ host: '127.0.0.1', port: 0 })}`)
