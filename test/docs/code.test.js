import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { transformSync } from 'esbuild'
import t from 'tap'
import ts from 'typescript'
import { compilerOnly, tempDir } from '../support/app.js'
import { blocksIn, filesOf, read, root } from './blocks.js'

// What the examples take from the program around them.
const around = `interface ShopUser { id: string; name: string }
  declare module 'fastify' { interface FastifyRequest { user?: ShopUser } }
  declare global {
    const url: string, token: string, secret: string, roomId: string, userId: string, rootId: string
    const app: import('fastify').FastifyInstance, order: { id: string }, buyer: ShopUser, seller: ShopUser
    const client: sdk.Client, store: sdk.Store, room: sdk.RoomView, message: sdk.Message
    const Api: typeof sdk.Api, connect: typeof sdk.connect, openAsBlob: typeof import('node:fs').openAsBlob
    const createPreviewer: typeof import('linkroom/preview').createPreviewer
    const banner: HTMLElement, badge: HTMLElement
    function signedInUser(request: import('fastify').FastifyRequest): Promise<ShopUser | undefined>
    function sendEmail(userId: string, text: string): Promise<void>
    function findOrder(id: string): Promise<{ customerId: string; status: string; items: string[] } | undefined>
    function answer(question: string, signal: AbortSignal): AsyncIterable<string>
    function render(messages: sdk.Message[]): void
    function show(roomId: string): void
    function leave(roomId: string): void
    function showBadge(count: number): void
    function showSignIn(): void
    type Site = import('./dist/links/sites/site.js').Site
    const attributes: typeof import('./dist/links/sites/site.js').attributes
    /** An example of an answer may leave fields out. */
    type Abridged<T> = T extends object ? { [K in keyof T]?: Abridged<T[K]> } : T
  }`
const imports = `import type * as sdk from 'linkroom/client'
  import type { CommandOf, CommandType, ServerItem } from './dist/protocol/socket.js'\n`

/** The type of the JSON on each page. */
const jsonTypes = {
  api: `{ code: sdk.ErrorCode; message: string; reason: 'too_many_pins'; values: sdk.ValuesOf<'too_many_pins'> }
    | { [T in CommandType]: CommandOf<T> & { type: T } }[CommandType][] | Abridged<ServerItem>[]`,
  audit: `sdk.ReplyOf<'GET /api/audit'>`,
  cards: '{ body: unknown[] }',
  hooks: 'Abridged<sdk.Message>',
  'http-bots': 'Abridged<sdk.BotCall>',
  notifications: 'sdk.PushPayload',
  'preview-recipes': `sdk.BodyOf<'POST /api/preview-sources'>`,
  'preview-sources': 'sdk.LinkShared',
  rooms: `sdk.ReplyOf<'GET /api/rooms/:roomId/receipts'>`,
  tasks: `sdk.BodyOf<'PATCH /api/tasks/:taskId'>`,
  text: `sdk.Message['tree']`,
  webhooks: `Abridged<Extract<sdk.WebhookEvent, { type: 'message.unread' }>['data']>`,
}

/** A folder that has the package's manifest and its declarations. */
function declaredPackage(t) {
  const folder = tempDir(t)
  for (const name of ['node_modules', 'dist']) symlinkSync(join(root, name), join(folder, name))
  writeFileSync(join(folder, 'package.json'), read('package.json'))
  return folder
}

t.test('code and JSON compile under strict TypeScript, and mistakes do not', compilerOnly, async (t) => {
  const mistakes = {
    'wrong-verdict': `import linkroom from 'linkroom/server'
      await app.register(linkroom, { beforeSend: () => ({ action: 'deny' }) })`,
    'wrong-field': `${imports};({ data: { message: { txt: '' } } }) satisfies ${jsonTypes['http-bots']}`,
    'wrong-option': `createPreviewer({ alow: [] })`,
  }
  const sources = {
    around: imports + around,
    'card-type': `export * from './dist/mirror/cards/card-type.js'`,
    ...mistakes,
  }
  // A block that is a whole file of examples/ is run by that file's test.
  const programs = filesOf('examples', '.js').map(read)
  for (const { name, code } of blocksIn('js', 'ts', 'tsx'))
    if (!programs.includes(code))
      sources[name] = code.replace(/'linkroom-client\/?(\w*)'/g, (_, part) => `'linkroom/${part || 'client'}'`)
  for (const { name, page, language, code } of blocksIn('json', 'jsonc')) {
    const values = language === 'json' ? [code] : code.match(/^(?!\/\/).+/gm)
    const lines = values.map(
      (value) => `;(${JSON.stringify(JSON.parse(value))}) satisfies ${jsonTypes[page] ?? 'never'}`,
    )
    sources[name] = imports + lines.join('\n')
  }

  const folder = declaredPackage(t)
  const pathOf = (name) => join(folder, `${name}.tsx`)
  for (const [name, code] of Object.entries(sources)) writeFileSync(pathOf(name), `${code}\nexport {}`)
  const program = ts.createProgram(Object.keys(sources).map(pathOf), {
    strict: true,
    types: ['node'],
    jsx: ts.JsxEmit.ReactJSX,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
  })
  for (const name of Object.keys(sources)) {
    const file = program.getSourceFile(pathOf(name))
    const faults = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' ').slice(0, 500),
    )
    t.equal(faults.length, name in mistakes ? 1 : 0, [name, ...faults].join(' '))
  }
})

t.test("styles parse, and set only the widget's own properties", async (t) => {
  const widget = filesOf('src', '.css').map(read).join('\n')
  for (const { name, code } of blocksIn('css')) {
    t.same(transformSync(code, { loader: 'css' }).warnings, [], name)
    for (const [property] of code.matchAll(/--[\w-]+/g)) t.ok(widget.includes(`var(${property}`), property)
  }
})
