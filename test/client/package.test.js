import { execFile } from 'node:child_process'
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import t from 'tap'
import { compilerOnly, tempDir } from '../support/app.js'

const root = join(import.meta.dirname, '../..')

const bundle = (names) =>
  build({
    stdin: { contents: `export ${names} from 'linkroom/client'`, resolveDir: root },
    absWorkingDir: root,
    bundle: true,
    minify: true,
    format: 'esm',
    metafile: true,
    write: false,
  })

t.test('a browser bundle is small, and holds no package and no server code', async (t) => {
  const { metafile, outputFiles } = await bundle('*')
  t.same(
    Object.keys(metafile.inputs).filter((file) => !/^dist\/(client|protocol)\//.test(file)),
    ['<stdin>'],
  )
  t.ok(gzipSync(outputFiles[0].contents).length < 16_000, 'with the store')
  const plain = await bundle('{ Api, applyEvent, Client, connect, limits, LinkroomError, newClientId }')
  t.ok(gzipSync(plain.outputFiles[0].contents).length < 8_000, 'without the store')
})

t.test("a consumer's project gets the types of routes, commands and events", compilerOnly, async (t) => {
  const project = tempDir(t)
  const installed = join(project, 'node_modules/linkroom')
  mkdirSync(installed, { recursive: true })
  copyFileSync(join(root, 'package.json'), join(installed, 'package.json'))
  for (const name of ['node_modules', 'dist']) symlinkSync(join(root, name), join(installed, name))
  const tsc = (...args) =>
    promisify(execFile)(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...args], { cwd: project })
  writeFileSync(
    join(project, 'bot.mts'),
    `import { connect, type Message } from 'linkroom/client'
    const client = await connect({ url: 'http://127.0.0.1:3000', token: async () => 'token' })
    const { id: roomId } = await client.request('POST /api/rooms', { body: { name: client.user.name } })
    const messages: Message[] = (await client.request('GET /api/rooms/:roomId/messages', { params: { roomId } })).messages
    await client.subscribe(roomId, (event) => event.type === 'message.created' && messages.push(event.message))
    client.on('typing', ({ users }) => users[0]?.name)
    client.request('GET /api/nothing')
    client.request('POST /api/rooms')
    client.request('GET /api/messages/:messageId', { params: { id: 'm' } })
    client.send(roomId, { text: 1 })
    const wrong: number = (await client.request('GET /api/me')).name`,
  )
  const options = ['--strict', '--noEmit', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022']
  const { stdout } = await tsc(...options, 'bot.mts').catch((error) => error)
  t.same(stdout.match(/^\S+\(\d+/gm), ['bot.mts(7', 'bot.mts(8', 'bot.mts(9', 'bot.mts(10', 'bot.mts(11'], stdout)
})
