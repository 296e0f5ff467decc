import t from 'tap'
import { startApp, until } from '../support/app.js'
import { picture } from '../support/site.js'
import {
  act,
  button,
  choose,
  composer,
  gone,
  newPage,
  openAs,
  person,
  row,
  shown,
  startBrowser,
  submit,
  write,
} from './browser.js'

const browser = await startBrowser(t)
const app = await startApp(t)
const designer = await person(app, 'Designer')
const engineer = await person(app, 'Lead Engineer')
const bot = await app.user('Deploy bot', 'bot')
const other = await designer.room([engineer], { name: 'Other' })
const room = await designer.room([engineer, bot], { name: 'Launch' })
const one = await openAs(await newPage(t, browser), app, designer, `/rooms/${room.id}`)
const two = await openAs(await newPage(t, browser), app, engineer, `/rooms/${room.id}`)
const listed = (page, name) => page.locator('.room-item', { has: page.getByText(name, { exact: true }) })
const stored = async () => (await designer.get(`/api/rooms/${room.id}/messages`)).messages

t.test('two people chat: presence, typing, Markdown, reply, react, edit, pin and delete', async (t) => {
  for (const page of [one, two]) await shown(t, page.getByText('2 online'))
  await composer(one).pressSequentially('Ship **today**')
  await shown(t, two.getByText('Designer is typing…'))
  await composer(one).press('Enter')
  await shown(t, row(two, 'Ship').locator('strong', { hasText: 'today' }))
  await gone(t, two.getByText('is typing'))

  await act(row(two, 'Ship'), 'Reply')
  await write(two, 'Agreed')
  await shown(t, row(one, 'Agreed').getByRole('link', { name: 'Designer: Ship today' }))
  await act(row(two, 'Ship'), 'React', '🎉')
  await button(one, '🎉 1').click()
  await shown(t, button(two, '🎉 2'))

  await composer(one).fill('')
  await composer(one).press('ArrowUp')
  await shown(t, one.getByText('Editing your message'))
  await write(one, 'Ship tomorrow')
  await shown(t, row(two, 'Ship tomorrow').getByText('Edited'))
  await shown(t, row(two, 'Agreed').getByText('Ship tomorrow'))

  await button(two, 'Pinned').click()
  await act(row(one, 'Ship'), 'More', 'Pin')
  await shown(t, two.locator('.panel').getByText('Ship tomorrow'))
  await act(row(two, 'Ship'), 'More', 'Show replies')
  await shown(t, two.locator('.panel').getByText('Agreed'))
  await act(row(one, 'Ship'), 'More', 'Delete')
  await submit(one.getByRole('dialog'), 'Delete')
  await until(async () => !(await two.content()).includes('Ship'))
  await button(two, 'Close').click()
})

t.test('Enter while composing with an IME does not send, nor does Shift+Enter', async (t) => {
  const count = (await stored()).length
  await composer(one).fill('')
  const devtools = await one.context().newCDPSession(one)
  await devtools.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 })
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 })
  await devtools.send('Input.insertText', { text: '你好' })
  // Safari's order: the composition ends, and then its Enter comes.
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
  await one.keyboard.press('Shift+Enter')
  await one.keyboard.insertText('世界')
  await one.keyboard.press('Enter')
  await shown(t, row(two, '世界'))
  t.same(
    (await stored()).slice(count).map(({ text }) => text),
    ['你好\n世界'],
  )
})

t.test('mentions and unread badges, the new-messages line, and drafts', async (t) => {
  await composer(two).fill('Half a thought')
  await listed(two, 'Other').click()
  await shown(t, listed(two, 'Launch').getByText('Draft: Half a thought'))
  t.equal(await composer(two).inputValue(), '')

  await composer(one).pressSequentially('Over to @lead')
  await shown(t, one.getByRole('option', { name: 'Lead Engineer' }))
  await until(async () => {
    await composer(one).press('Tab')
    return (await composer(one).inputValue()) === 'Over to @Lead Engineer '
  })
  await composer(one).press('Enter')
  await bot.send(room, 'Build done')
  await shown(t, listed(two, 'Launch').getByLabel('2 unread'))
  await shown(t, listed(two, 'Launch').getByLabel('1 mention'))
  t.equal(await two.title(), '(2) Other · linkroom')

  await two.reload()
  await listed(two, 'Launch').click()
  await shown(t, two.locator('.divider.unread + .message'))
  await shown(t, two.locator('.mentioned .mention', { hasText: '@Lead Engineer' }))
  t.equal(await composer(two).inputValue(), 'Half a thought')
  await gone(t, two.locator('.count'))
  await until(async () => (await engineer.get('/api/rooms')).rooms.every(({ unreadCount }) => unreadCount === 0))
})

t.test('a mention that comes while the page is hidden is notified, and stays unread', async (t) => {
  const page = await newPage(t, browser)
  await page.addInitScript(() => {
    globalThis.notified = []
    globalThis.Notification = class {
      static requestPermission = async () => 'granted'
      constructor(title, { body }) {
        globalThis.notified.push([title, body])
      }
    }
  })
  const away = await person(app, 'Tester')
  await designer.put(`/api/rooms/${other.id}/members/${away.id}`)
  await openAs(page, app, away, '/settings')
  await page.getByLabel('Desktop notifications').check()
  await listed(page, 'Other').click()
  await shown(t, page.getByText('online'))
  await page.evaluate(() => {
    Object.defineProperty(document, 'hidden', { value: true })
    document.dispatchEvent(new Event('visibilitychange'))
  })
  await designer.send(other, 'For everyone')
  await designer.send(other, 'For @Tester')
  await shown(t, page.getByLabel('2 unread'))
  t.same(await page.evaluate(() => globalThis.notified), [['Other', 'Designer: For @Tester']])
})

t.test('files: paste, drop and choose', async (t) => {
  const bring = (type, name, bytes) =>
    composer(one).evaluate(
      (box, [type, name, bytes]) => {
        const data = new DataTransfer()
        data.items.add(new File([new Uint8Array(bytes)], name))
        const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true }
        box.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, options) : new DragEvent(type, options))
      },
      [type, name, [...bytes]],
    )
  // The first file reaches the server after the second.
  const second = one.waitForResponse((answer) => answer.url().includes('.txt'))
  await one.route(/files\?name=shot/, (route) => second.then(() => route.continue()), { times: 1 })
  await bring('paste', 'shot.png', await picture('png', 200, 100))
  await bring('drop', '需求文档.txt', Buffer.from('hello'))
  await second
  await one
    .locator('input[type=file]')
    .setInputFiles({ name: 'wrong.txt', mimeType: 'text/plain', buffer: Buffer.from('x') })
  await button(one, 'Remove wrong.txt').click()
  await button(one, 'Send').click()
  await two.waitForFunction(() => document.querySelector('img[alt="shot.png"]')?.naturalWidth === 200)
  const [download] = await Promise.all([
    two.waitForEvent('download'),
    two.getByRole('link', { name: '需求文档.txt' }).click(),
  ])
  t.equal(String(Buffer.concat(await (await download.createReadStream()).toArray())), 'hello')
  t.same(
    (await stored()).at(-1).files.map(({ name }) => name),
    ['shot.png', '需求文档.txt'],
  )
})

t.test('a task is settled by its approver, and a hook post keeps its colour and fields', async (t) => {
  const fields = [{ label: 'Size', value: 1_179_648, unit: 'bytes' }]
  await bot.send(room, '', { task: { type: 'Deploy', number: 7, fields, approverIds: [engineer.id] } })
  await shown(t, one.locator('.task').getByText('1.13 MB'))
  t.equal(await button(one, 'Approve').count(), 0)
  await button(two, 'Reject').click()
  await submit(two.getByRole('dialog'), 'Reject', { 'Opinion (optional)': 'Not on a Friday' })
  await shown(t, one.locator('.task', { hasText: /Rejected.*Lead Engineer.*Not on a Friday/ }))
  await gone(t, button(two, 'Approve'))

  const hook = await app.admin.post('/api/hooks', { roomId: room.id, name: 'Alerts' })
  const attachments = [
    { title: 'FIRING', color: '#ff0000', text: 'Disk full', fields: [{ title: 'Host', value: 'db1' }] },
  ]
  await app.anonymous.post(new URL(hook.url).pathname, { attachments })
  const post = row(one, 'FIRING').locator('.post')
  t.equal(await post.textContent(), 'FIRINGDisk fullHostdb1')
  t.match(await post.evaluate((element) => getComputedStyle(element).backgroundImage), 'rgb(255, 0, 0)')
})

t.test('search marks its hits, and leads to the message', async (t) => {
  await designer.send(other, '我家在上海东边, near the CAFÉ')
  await until(async () => (await designer.get('/api/search?q=cafe')).messages.length)
  await one.keyboard.press('Control+k')
  await one.getByRole('searchbox').fill('上海 cafe')
  await shown(t, one.locator('.result'))
  t.same(await one.locator('mark').allTextContents(), ['上海', 'CAFÉ'])
  await one.locator('.result').click()
  await shown(t, one.locator('.linked', { hasText: '我家在上海东边' }))
  await one.goBack()
  await button(one, 'Has a file').click()
  await shown(t, one.getByText('No messages found'))
})

t.test('the keyboard alone reaches a message and its actions', async (t) => {
  await listed(one, 'Launch').click()
  await write(one, 'By keyboard')
  await shown(t, row(one, 'By keyboard'))
  await one.getByRole('log').focus()
  await one.keyboard.press('ArrowUp')
  await one.keyboard.press('Tab')
  await one.keyboard.press('Enter')
  await shown(t, one.getByRole('menu'))
  await one.keyboard.press('ArrowRight')
  await one.keyboard.press('Enter')
  await shown(t, button(row(two, 'By keyboard'), '❤️ 1'))
  t.equal(await one.evaluate(() => document.activeElement.ariaLabel), 'React', 'the focus is given back')
  await one.keyboard.press('Alt+ArrowDown')
  await shown(t, one.getByRole('heading', { name: 'Other', level: 1 }))
  await button(one, 'Emoji').click()
  await choose(one, '🚀')
  await until(async () => (await composer(one).inputValue()) === '🚀')
})
