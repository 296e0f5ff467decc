import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { openChat } from '../../examples/embedding/chat.js'
import { adminToken, startApp, until } from '../support/app.js'
import { jwtSecret } from './people.js'

const root = join(import.meta.dirname, '../..')

t.test("two of the example host's users chat, until its backend removes one", async (t) => {
  const server = await startApp(t, { LINKROOM_JWT_SECRET: jwtSecret })
  const host = spawn(process.execPath, [join(root, 'examples/embedding/host.js')], {
    env: { PORT: '0', LINKROOM_URL: server.url, LINKROOM_ADMIN_TOKEN: adminToken, LINKROOM_JWT_SECRET: jwtSecret },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  t.teardown(() => host.kill())
  let output = ''
  host.stdout.on('data', (text) => {
    output += text
  })
  const hostUrl = await until(() => output.match(/Open (\S+)\n/)?.[1])
  t.equal((await fetch(`${hostUrl}/chat-token`)).status, 401)
  t.notMatch(await (await fetch(`${hostUrl}/page.js`)).text(), jwtSecret)

  const where = await (await fetch(`${hostUrl}/chat`)).json()
  async function visit(user) {
    const signedIn = await fetch(`${hostUrl}/sign-in/${user}`, { redirect: 'manual' })
    const headers = { cookie: signedIn.headers.get('set-cookie').split(';')[0] }
    const page = { shown: [] }
    page.chat = await openChat({
      ...where,
      token: async () => (await fetch(`${hostUrl}/chat-token`, { headers })).text(),
      render(messages) {
        page.shown = messages.map(({ sender, text }) => `${sender.name}: ${text}`)
      },
    })
    t.teardown(page.chat.close)
    return page
  }

  const buyer = await visit('buyer')
  await buyer.chat.send('When does it ship?')
  const seller = await visit('seller')
  await seller.chat.send('明天')
  await until(() => buyer.shown.length === 2 && seller.shown.length === 2)
  for (const { shown } of [buyer, seller]) t.same(shown, ['Buyer: When does it ship?', '卖家: 明天'])

  const { accounts } = await server.admin.get('/api/accounts?q=user-1')
  await server.admin.delete(`/api/rooms/${where.roomId}/members/${accounts[0].id}`)
  await t.rejects(buyer.chat.send('Hello?'))
})

t.test("the guide's code is the example's", async (t) => {
  const read = (path) => readFileSync(join(root, path), 'utf8')
  const example = ['backend', 'chat', 'page'].map((name) => read(`examples/embedding/${name}.js`)).join('')
  const blocks = [...read('docs/embedding.md').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code)
  t.equal(blocks.length, 3)
  t.same(
    blocks.filter((code) => !example.includes(code)),
    [],
  )
})
