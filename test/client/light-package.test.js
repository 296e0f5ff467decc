import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import t from 'tap'
import { compilerOnly, startApp, tempDir } from '../support/app.js'

const root = join(import.meta.dirname, '../..')
const run = (command, args, cwd) => promisify(execFile)(command, args, { cwd })
const tsc = (cwd, ...args) => run(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...args], cwd)
const files = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())

const tarball = (await run(process.execPath, ['scripts/pack-client.js', tempDir(t)], root)).stdout.trim()

const project = tempDir(t)
const modules = join(project, 'node_modules')
const installed = join(modules, 'linkroom-client')
mkdirSync(installed, { recursive: true })
await run('tar', ['-xzf', tarball, '--strip-components=1'], installed)
const manifest = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'))
for (const name of Object.keys(manifest.dependencies))
  cpSync(join(root, 'node_modules', name), join(modules, name), { recursive: true })

t.test('linkroom-client installs under 1 MB, with nothing native', async (t) => {
  t.same(Object.keys(manifest.dependencies), ['ws'])
  t.notOk(manifest.scripts)
  const all = files(modules)
  const bytes = all.reduce((sum, path) => sum + Math.ceil(statSync(path).size / 4096) * 4096, 0)
  t.ok(bytes < 1_000_000, `${bytes} bytes on disk`)
  t.same(
    all.filter((path) => /\.(node|gyp)$/.test(path)),
    [],
  )
  t.match(readFileSync(join(installed, 'dist/react.js'), 'utf8'), /^"use client"/)
})

t.test('it runs the main job in Node', async (t) => {
  const app = await startApp(t)
  const bot = await app.user('Bot', 'bot')
  const room = await bot.room()
  const program = `import { connect } from 'linkroom-client'
    const client = await connect({ url: '${app.url}', token: '${bot.token}' })
    await client.send('${room.id}', { text: 'Light' })
    client.close()`
  await run(process.execPath, ['--input-type=module', '--eval', program], project)
  t.match(await bot.get(`/api/rooms/${room.id}/messages`), { messages: [{ text: 'Light' }] })
})

t.test("the docs' examples compile under strict TypeScript, and mistakes do not", compilerOnly, async (t) => {
  mkdirSync(join(modules, '@types'))
  for (const name of ['react', '@types/react']) symlinkSync(join(root, 'node_modules', name), join(modules, name))
  const examples = ['sdk', 'store', 'widget', 'react'].flatMap((page) =>
    [...readFileSync(join(root, `docs/${page}.md`), 'utf8').matchAll(/^```tsx?\n(.*?)^```/gms)].map(
      ([, code], index) => {
        const name = `${page}-${index + 1}.tsx`
        writeFileSync(join(project, name), `${code.replaceAll("'linkroom/client'", "'linkroom-client'")}\nexport {}`)
        return name
      },
    ),
  )
  t.ok(examples.length >= 12)
  // What the examples take from the program around them.
  writeFileSync(
    join(project, 'around.d.ts'),
    `declare const url: string, token: string, roomId: string, userId: string, banner: HTMLElement, badge: HTMLElement
    declare const client: import('linkroom-client').Client, store: import('linkroom-client').Store
    declare const room: import('linkroom-client').RoomView, Api: typeof import('linkroom-client').Api
    declare const connect: typeof import('linkroom-client').connect
    declare function render(messages: import('linkroom-client').Message[]): void
    declare function showSignIn(): void
    declare function leave(roomId: string): void
    declare function show(roomId: string): void
    declare function openAsBlob(path: string): Promise<Blob>`,
  )
  writeFileSync(
    join(project, 'mistakes.tsx'),
    `import 'linkroom-client/widget'
    import { LinkroomChat, useRoom } from 'linkroom-client/react'
    client.on('typng', () => {})
    client.subscribe(roomId, (event) => event.type === 'message.create')
    client.request('POST /api/mirrors', { body: { roomId, destinationId: '', events: ['message.create'] } })
    document.createElement('linkroom-chat').addEventListener('unread', ({ detail }) => detail.count)
    useRoom(roomId).messages[0]?.sender.nmae
    ;<LinkroomChat room={1} />`,
  )
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }')
  const options = '--strict --noEmit --module nodenext --target es2022 --jsx react-jsx --skipDefaultLibCheck'.split(' ')
  const { stdout } = await tsc(project, ...options, 'around.d.ts', 'mistakes.tsx', ...examples).catch((error) => error)
  t.same(
    stdout.match(/^\S+\(\d+/gm),
    [3, 4, 5, 6, 7, 8].map((line) => `mistakes.tsx(${line}`),
    stdout,
  )
})
