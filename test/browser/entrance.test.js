import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { connect } from 'node:net'
import { eq } from 'drizzle-orm'
import t from 'tap'
import { tokens } from '../../dist/accounts/tables.js'
import { freshSettings, startApp, until } from '../support/app.js'
import { startServer } from '../support/process.js'
import { startSite } from '../support/site.js'
import {
  button,
  composer,
  gone,
  newPage,
  openAs,
  password,
  person,
  phone,
  row,
  shown,
  startBrowser,
  submit,
  write,
} from './browser.js'

const browser = await startBrowser(t)

t.test('first run: the printed link makes the administrator, who invites someone', async (t) => {
  const { LINKROOM_ADMIN_TOKEN: _, ...settings } = await freshSettings(t)
  const server = await startServer(settings)
  t.teardown(() => server.kill())
  const [link] = await until(() => server.output.stderr.match(/http:\S+\/#\/setup\/[\w-]+/))

  const page = await newPage(t, browser)
  const origins = new Set()
  page.on('request', (asked) => origins.add(new URL(asked.url()).origin))
  await page.goto(server.url)
  await shown(t, page.getByText('This server has no administrator yet'))
  await page.goto(link)
  await submit(page, 'Create account', { 'Display name': 'Operator', Username: 'operator', Password: password })
  await shown(t, page.getByRole('heading', { name: 'General', level: 1 }))
  t.notMatch(page.url(), 'setup')

  await button(page, 'Invite someone').click()
  const invitation = await page.locator('.secret code').textContent()
  await button(page, 'Done').click()
  const guest = await newPage(t, browser, { locale: 'zh-CN' })
  await guest.goto(invitation)
  await shown(t, guest.getByText('Operator 邀请你加入。'))
  await submit(guest, '创建账号', { 显示名称: '新同事', 用户名: 'Operator', 密码: password })
  await shown(t, guest.getByText('该用户名已被使用。'))
  await submit(guest, '创建账号', { 用户名: 'newcomer' })
  await write(guest, '大家好')
  await shown(t, row(page, '大家好').getByText('新同事'))

  await composer(guest).fill('私人草稿')
  await button(guest, '退出登录').click()
  await button(guest.getByRole('dialog'), '取消').click()
  t.equal(await composer(guest).inputValue(), '私人草稿')
  await button(guest, '退出登录').click()
  await submit(guest.getByRole('dialog'), '退出登录')
  await shown(t, button(guest, '登录'))
  t.notMatch(await guest.evaluate(() => JSON.stringify(localStorage)), '私人草稿')
  await guest.goto(invitation)
  await shown(t, guest.getByText('此邀请已过期或已被使用'))
  t.same([...origins], [server.url])
})

const app = await startApp(t)

t.test("a mirrored card's link lands on its message, through sign-in, on a phone", async (t) => {
  const reader = await person(app, 'Reader')
  const bot = await app.user('Bot', 'bot')
  const room = await bot.room([reader])
  const sent = await Promise.all(Array.from({ length: 200 }, (_, n) => bot.send(room, `Message ${n}.`)))
  const wanted = sent.sort((a, b) => a.seq - b.seq)[60]

  const page = await newPage(t, browser, phone)
  await page.goto(`${app.url}/#/rooms/${room.id}/${wanted.id}`)
  await submit(page, 'Sign in', { Username: reader.username, Password: 'not the password' })
  await shown(t, page.getByText('The username or the password is wrong.'))
  await submit(page, 'Sign in', { Password: password })
  const linked = page.locator('.linked', { hasText: wanted.text })
  const { y } = await linked.boundingBox()
  t.ok(y > 56 && y < 600, 'on the screen')
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width)
  await page.getByRole('link', { name: 'Back' }).tap()
  await shown(t, page.getByRole('navigation', { name: 'Rooms' }))
})

t.test('settings: name, theme, tokens, password and language', async (t) => {
  const user = await person(app, 'Tester')
  const page = await openAs(await newPage(t, browser, { colorScheme: 'dark' }), app, user, '/settings')
  const other = await openAs(await newPage(t, browser), app, user)
  await submit(page, 'Save', { 'Display name': '测试员' })
  await shown(t, page.getByRole('link', { name: '测试员' }))
  await shown(t, page.locator('html[data-theme=dark]'))
  await page.getByLabel('Theme').selectOption('light')
  await shown(t, page.locator('html[data-theme=light]'))

  await button(page, 'New token').click()
  await submit(page.getByRole('dialog'), 'Create', { Name: 'My script' })
  const script = app.as(await page.locator('.secret code').textContent())
  t.match(await script.get('/api/me'), { name: '测试员' })
  await button(page, 'Done').click()
  const listed = page.locator('.token', { hasText: 'My script' })
  await button(listed, 'Revoke').click()
  await submit(page.getByRole('dialog'), 'Revoke')
  await gone(t, listed)
  t.match(await script.call('GET', '/api/me'), { status: 401 })

  await submit(page, 'Change password', { 'Current password': password, 'New password': 'another long phrase' })
  await shown(t, page.getByText('Password changed'))
  await shown(t, button(other, 'Sign in'))
  await page.getByLabel('Language').selectOption('zh')
  await shown(t, page.locator('html[data-theme=light][lang=zh-Hans]').getByRole('heading', { name: '个人资料' }))
  await submit(page, '修改密码', { 当前密码: password, 新密码: 'a third long phrase' })
  await shown(t, page.getByText('当前密码不正确。', { exact: true }))

  await app.platform.db.write(async (tx) =>
    tx.orm.update(tokens).set({ expiresAt: 1 }).where(eq(tokens.userId, user.id)),
  )
  await page.reload()
  await shown(t, page.getByText('登录已过期，请重新登录。'))
})

/** A reverse proxy that serves `target()` under /chat, and nothing else. */
async function startProxy(t, target) {
  const sockets = new Set()
  const proxy = createServer((asked, answer) => {
    if (!asked.url.startsWith('/chat/')) return answer.writeHead(404).end()
    const { method, headers } = asked
    const passed = request(target() + asked.url.slice(5), { method, headers, agent: false }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    )
    asked.pipe(passed).on('error', () => answer.destroy())
  })
  proxy.on('upgrade', ({ url, headers }, socket) => {
    const inner = connect(new URL(target()).port, '127.0.0.1')
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`)
    inner.write(`GET ${url.slice(5)} HTTP/1.1\r\n${lines.join('')}\r\n`)
    socket.pipe(inner).pipe(socket)
    for (const each of [socket, inner]) sockets.add(each.on('error', () => {}))
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => {
    for (const socket of sockets) socket.destroy()
    proxy.close().closeAllConnections()
  })
  return `http://127.0.0.1:${proxy.address().port}/chat`
}

t.test('it works under a path prefix', async (t) => {
  const url = await startProxy(t, () => inner.url)
  const inner = await startApp(t, { LINKROOM_PUBLIC_URL: url })
  const site = await startSite()
  t.teardown(site.close)
  const user = await person(inner, 'Operator', { admin: true })
  await user.room()
  const page = await openAs(await newPage(t, browser), { url }, user)
  await write(page, `${site.url}/fast`)
  await page.waitForFunction(() => document.querySelector('[data-seq] .link-card img')?.naturalWidth > 0)
  await page.getByRole('link', { name: 'Administration' }).click()
  await shown(t, page.locator('.tabs'))
})
