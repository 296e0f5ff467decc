// Installs linkroom into an empty folder, as a user would, and has it do the main job.
// From an `npm pack` tarball, which is made unless its path is given, or with --git from this repository's last commit.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { adminToken } from '../test/support/api.js'
import { until } from '../test/support/app.js'
import { startMirroredRoom } from '../test/support/mirrored-room.js'
import { runCli, startServer } from '../test/support/process.js'
import { startSite } from '../test/support/site.js'

const root = join(import.meta.dirname, '..')
const dir = mkdtempSync(join(tmpdir(), 'linkroom-package-'))
const run = (command, args, cwd = dir) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
process.on('exit', () => rmSync(dir, { recursive: true, force: true }))

const pack = () =>
  join(dir, run('npm', ['pack', '--silent', '--pack-destination', dir], root).trim().split('\n').at(-1))
const [given] = process.argv.slice(2)
const source = given === '--git' ? `git+${pathToFileURL(root)}` : resolve(given ?? pack())
writeFileSync(join(dir, 'package.json'), '{ "private": true, "type": "module" }')
run('npm', ['install', '--no-audit', source])
assert.match(run('npx', ['--no', '--', 'linkroom', '--version']), /^\d+\.\d+\.\d+/)

const settings = { LINKROOM_PORT: '0', LINKROOM_ADMIN_TOKEN: adminToken, LINKROOM_PREVIEW_ALLOW: '127.0.0.1' }
const server = await startServer(settings, { cwd: dir, script: join(dir, 'node_modules/.bin/linkroom') })
process.on('exit', () => server.child.kill())
const site = await startSite()
const { room, platforms } = await startMirroredRoom(server)

const page = await server.anonymous.get('/')
assert.ok(
  await server.anonymous.get(`/${page.match(/<script[^>]+src="(?:\.?\/)?([^"]+)"/)[1]}`),
  'the web client is served',
)

writeFileSync(
  join(dir, 'client.ts'),
  `import { connect, type RoomEvent } from 'linkroom/client'

const client = await connect({ url: ${JSON.stringify(server.url)}, token: ${JSON.stringify(adminToken)} })
await client.subscribe('${room.id}', (event: RoomEvent) => {
  if (event.type !== 'message.created') return
  console.log(event.message.links[0]?.preview?.title)
  setTimeout(() => client.close(), 100)
})
const { seq } = await client.send('${room.id}', { text: '${site.url}/fast?title=Installed' })
// @ts-expect-error: with its types found, a seq is no string.
seq satisfies string
`,
)
const tsc = [join(root, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', '--target', 'es2022']
const compile = (...args) => run(process.execPath, [...tsc, ...args])
compile('client.ts')
// The sample site lives in this process, so the client must not block it.
const { stdout } = await runCli([], {}, { cwd: dir, script: join(dir, 'client.js') }).exited
assert.equal(stdout.trim(), 'Installed')
for (const [name, platform] of Object.entries(platforms)) {
  await until(() => JSON.stringify(platform.accepted).includes('Installed'), `the card in ${name}`)
}

cpSync(join(root, 'examples'), join(dir, 'examples'), { recursive: true })
assert.match(run(process.execPath, ['examples/preview/cards.js']), /title: 'Blue kettle'/)
const host = runCli(
  [],
  { PORT: '0', DATA_DIR: 'plugin-data' },
  { cwd: dir, script: join(dir, 'examples/plugin/app.js') },
)
process.on('exit', () => host.child.kill())
const [origin] = await until(() => host.output.stdout.match(/http:\S+/), 'the example application')
const cookie = (await fetch(origin, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0]
assert.match(await (await fetch(`${origin}/chat/api/rooms`, { headers: { cookie } })).text(), /Hello from the plugin/)

writeFileSync(
  join(dir, 'doors.ts'),
  `import fastify from 'fastify'
import { createPreviewer } from 'linkroom/preview'
import linkroom from 'linkroom/server'

const app = fastify()
await app.register(linkroom, { prefix: '/chat', previewAllow: ['public'], authenticate: ({ ip }) => ({ sub: ip }) })
const room = await app.linkroom.call('POST /api/rooms', { body: { name: 'Order' } })
// @ts-expect-error: a seq is no string.
;(await app.linkroom.send('user', room.id, { text: 'hi' })).seq satisfies string
// @ts-expect-error: an option has its setting's type.
await app.register(linkroom, { maxSockets: 'many' })
// @ts-expect-error: a title is no number.
;(await createPreviewer({ deny: ['*.example'] }).preview('https://example.com')).preview?.title satisfies number | undefined
`,
)
compile('--noEmit', '--skipLibCheck', '--typeRoots', join(root, 'node_modules/@types'), '--types', 'node', 'doors.ts')

console.log(
  'The installed package serves, previews and mirrors, and its SDK, plugin and preview library run with their types.',
)
process.exit()
