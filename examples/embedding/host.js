// A small host application with a chat on its page. docs/embedding.md says how to run it.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import cookie from '@fastify/cookie'
import { build } from 'esbuild'
import fastify from 'fastify'
import { addToRoom, chatToken, createRoom } from './backend.js'

const users = new Map([
  ['buyer', { id: 'user-1', name: 'Buyer' }],
  ['seller', { id: 'user-2', name: '卖家' }],
])
const roomId = await createRoom('Order 1001')
for (const user of users.values()) await addToRoom(user, roomId)

const bundle = await build({
  entryPoints: [join(import.meta.dirname, 'page.js')],
  bundle: true,
  format: 'esm',
  write: false,
})
const head = '<!doctype html><meta charset="utf-8"><title>Order 1001</title><h1>Order 1001</h1>'
const signInPage = `${head}Sign in as the <a href="/sign-in/buyer">buyer</a> or the <a href="/sign-in/seller">seller</a>.`
const chatPage = `${head}<ol></ol><form><input aria-label="Message" required disabled></form>
<script type="module" src="/page.js"></script>`

const sessions = new Map()
const userOf = (request) => sessions.get(request.cookies.shop)
const app = await fastify().register(cookie)

// This stands in for the host application's own login: it asks for no password.
app.get('/sign-in/:user', (request, reply) => {
  const id = randomUUID()
  sessions.set(id, users.get(request.params.user))
  return reply.setCookie('shop', id, { path: '/', httpOnly: true }).redirect('/')
})
app.get('/', (request, reply) => reply.type('text/html').send(userOf(request) ? chatPage : signInPage))
app.get('/page.js', (_request, reply) => reply.type('text/javascript').send(bundle.outputFiles[0].text))
app.get('/chat', async () => ({ url: process.env.LINKROOM_URL, roomId }))
app.get('/chat-token', async (request, reply) => {
  const user = userOf(request)
  reply.header('cache-control', 'no-store')
  return user ? chatToken(user) : reply.code(401).send('Sign in first.')
})

console.log(`Open ${await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT ?? 4000) })}`)
