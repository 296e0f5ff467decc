import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { startApp, tempDir } from '../support/app.js'
import { runCli } from '../support/process.js'

const linkroom = (...args) => runCli(args, {}).exited

t.test('--help lists the commands, and --version gives the version', async (t) => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)))
  t.match(await linkroom('--version'), { code: 0, stdout: `${version}\n` })
  t.match(await linkroom('backup', '--help'), { code: 0, stdout: /serve.*backup DIR.*restore DIR.*migrate-to URL/s })
})

t.test('a wrong command line gets one line that says what is wrong', async (t) => {
  const cases = [
    [['backup'], /Usage: linkroom backup DIR/],
    [['backup', ''], /Usage: linkroom backup DIR/],
    [['bakup', 'x'], /no command "bakup"/],
    [['serve', '--port=1'], /no option --port/],
    [['migrate-to', 'mysql://user:hunter2@127.0.0.1/chat'], /^linkroom: migrate-to takes a URL such as [^2]*$/],
  ]
  for (const [args, stderr] of cases) t.match(await linkroom(...args), { code: 1, stderr })
})

t.test('.env is read however it was saved, and the environment wins', async (t) => {
  const text = '# 设置\nexport LINKROOM_HOST = "127.0.0.1" # here\n\nLINKROOM_DATA_DIR=数据\n'
  const savings = [text, `\ufeff${text.replaceAll('\n', '\r\n')}`, Buffer.from(`\ufeff${text}`, 'utf16le')]
  const cwd = tempDir(t)
  const complaint = async (settings) => (await runCli(['new-epoch'], settings, { cwd }).exited).stderr
  for (const saved of savings) {
    writeFileSync(join(cwd, '.env'), saved)
    t.match(await complaint({}), /no database in .*数据,/)
  }
  t.match(await complaint({ LINKROOM_DATA_DIR: 'other' }), /no database in .*other,/)
  rmSync(join(cwd, '.env'))
  mkdirSync(join(cwd, '.env'))
  t.match(await complaint({}), /no database in .*data,/, 'a folder of that name is passed over')
})

t.test('new-epoch expires cursors, and is refused while a server runs', async (t) => {
  const server = await startApp(t)
  const ann = await server.user('Ann')
  const room = await ann.room()
  const { seq: after, epoch } = await ann.get(`/api/rooms/${room.id}/messages`)
  const cwd = tempDir(t)
  const lines = Object.entries(server.settings).map(([name, value]) => `${name}=${value}\r\n`)
  writeFileSync(join(cwd, '.env'), lines.join(''))
  t.match(await runCli(['new-epoch'], {}, { cwd }).exited, { code: 1, stderr: /linkroom server is using/ })
  await server.stop()
  t.match(await runCli(['new-epoch'], {}, { cwd }).exited, { code: 0 })
  await server.restart()
  t.match(await (await ann.socket()).subscribe(room, { after, epoch }), { code: 'cursor_expired' })
})
