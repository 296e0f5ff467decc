// Every route and socket command against every role. A new one fails here until roles/table.js has its row.
import { Ajv } from 'ajv'
import t from 'tap'
import { request } from 'undici'
import { errorStatus } from '../dist/protocol/errors.js'
import { routeGroups } from '../dist/protocol/routes.js'
import { commands } from '../dist/protocol/socket.js'
import { secret, startStage } from './roles/scene.js'
import { commandRows, ok, ownSecretRows, roles, routeRows } from './roles/table.js'
import { openSocket } from './support/socket.js'

const routes = Object.assign({}, ...Object.values(routeGroups))
const outsiders = ['anonymous', 'stranger', 'embedded']
/** The ids that lead into a room. */
const privateIds = ['roomId', 'messageId', 'taskId', 'fileId']
const ajv = new Ajv({ strict: false })
const { server, callers, scene } = await startStage(t)

t.same(Object.keys(routeRows).sort(), Object.keys(routes).sort(), 'every route has a row')
t.same(Object.keys(commandRows).sort(), Object.keys(commands).sort(), 'every command has a row')

/** `schema`, refusing the fields that it does not declare. The halves of an intersection must stay open. */
function closed(schema, open = false) {
  if (Array.isArray(schema)) return schema.map((each) => closed(each, open))
  const { properties, items, anyOf, allOf } = schema
  const entries = Object.entries(properties ?? {}).map(([name, each]) => [name, closed(each)])
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(entries), additionalProperties: open }),
    ...(items && { items: closed(items) }),
    ...(anyOf && { anyOf: closed(anyOf, open) }),
    ...(allOf && { allOf: closed(allOf, true) }),
  }
}

/**
 * Tries each role. `attempt(s, role, unknown)` resolves to `{ outcome, text }`; with `unknown`, it puts that in place
 * of the ids that lead into the room. A scene is used until a call may have changed it.
 */
async function checkRow(t, expected, changes, attempt) {
  const outcomes = {}
  let s = scene()
  for (const role of roles) {
    const { outcome, text } = await attempt(s, role)
    outcomes[role] = outcome
    if (outsiders.includes(role)) {
      if (text.includes(secret)) t.fail(`the answer to ${role} holds the room's text`, { text })
      if (outcome === 404) t.equal(text, (await attempt(s, role, 'unknown')).text, `${role} learns nothing`)
    }
    if (outcome === ok && changes) s = scene()
  }
  t.same(outcomes, Object.fromEntries(roles.map((role, column) => [role, expected[column]])))
}

function checkRoute(t, key, [expected, prepare]) {
  const [method, pattern] = key.split(' ')
  const { reply, status: declared = reply ? 200 : 204 } = routes[key]
  const fits = reply && ajv.compile(closed(reply))
  return checkRow(t, expected, method !== 'GET', async (s, role, unknown) => {
    const given = (await prepare?.(s, callers[role])) ?? {}
    let path = pattern
    let named
    for (const [part, name = '*'] of pattern.matchAll(/:(\w+)|\*/g)) {
      const value = unknown && privateIds.includes(name) ? unknown : (given[name] ?? (await s[name]))
      if (privateIds.includes(name)) named = value
      path = path.replace(part, encodeURIComponent(value))
    }
    const { body, query = '', headers, bearer = callers[role].token } = given
    const response = await request(`${server.url}${path}?${query}`, {
      method,
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
      headers: { ...(bearer && { authorization: `Bearer ${bearer}` }), ...headers },
    })
    const text = await response.body.text()
    const succeeded = response.statusCode === declared
    if (succeeded && fits && !fits(JSON.parse(text)))
      t.fail('the reply breaks its schema', { errors: fits.errors, text })
    return { outcome: succeeded ? ok : response.statusCode, text: named ? text.replaceAll(named, 'ID') : text }
  })
}

for (const [key, row] of Object.entries(routeRows)) t.test(key, (t) => checkRoute(t, key, row))
for (const [key, row] of Object.entries(ownSecretRows))
  t.test(`${key}, without its secret`, (t) => checkRoute(t, key, row))

for (const [type, [expected, prepare]] of Object.entries(commandRows)) {
  t.test(`the command ${type}`, (t) =>
    checkRow(t, expected, true, async (s, role, unknown) => {
      const command = { type, ...prepare?.(callers[role]) }
      for (const name of commands[type].required ?? [])
        command[name] ??= unknown && privateIds.includes(name) ? unknown : await s[name]
      const socket = await openSocket(server.url, { token: callers[role].token })
      if (type === 'presence') await socket.subscribe({ id: command.roomId })
      const answer = await socket.command(command)
      socket.close()
      return { outcome: answer.type === 'error' ? errorStatus[answer.code] : ok, text: JSON.stringify(socket.items) }
    }),
  )
}
