import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { cost } from '../../dist/accounts/password-hash.js'
import { settingsOf } from '../../dist/cli/environment.js'
import { listen } from '../../dist/cli/listen.js'
import { createLogger } from '../../dist/platform/log.js'
import { adminToken, api } from './api.js'

export { adminToken }

/** What a server that is its own process spends on a password. Those in this process hash 400 times faster. */
export const realHashCost = cost.splice(0, 3, 8, 8, 1)

/** Whether the tests run on PostgreSQL, each in a database of its own. */
export const onPostgres = Boolean(process.env.TEST_DATABASE_URL)

/** The options of a slow test whose result depends on neither the database nor Node's version. */
export const compilerOnly = { skip: onPostgres && 'it only runs the compiler, and runs with SQLite' }

/** Resolves to the first truthy result of `check`. It asks less often as it waits, to leave the cores to the server. */
export async function until(check, what = String(check), ms = 30_000) {
  for (const start = Date.now(); Date.now() < start + ms; await sleep(10 + Math.min(200, (Date.now() - start) / 5))) {
    const result = await check()
    if (result) return result
  }
  throw new Error(`Timed out waiting for ${what}`)
}

export function tempDir(t) {
  const dir = mkdtempSync(join(tmpdir(), 'linkroom-'))
  t.teardown(() => rmSync(dir, { recursive: true, force: true }))
  return dir
}

/** The URL of a PostgreSQL database that lasts as long as the test. It is empty, or else a copy of `template`. */
export async function tempDatabase(t, serverUrl = process.env.TEST_DATABASE_URL, template = 'template1') {
  const url = new URL(serverUrl)
  const name = `test_${randomUUID().replaceAll('-', '')}`
  const run = async (statement) => {
    const client = new pg.Client(serverUrl)
    await client.connect()
    await client.query(statement).finally(() => client.end())
  }
  await run(`create database ${name} template ${template} strategy file_copy`)
  t.teardown(() => run(`drop database ${name} with (force)`))
  url.pathname = name
  return url.href
}

/** The settings of a new, empty installation. */
export async function freshSettings(t, settings = {}, template = undefined) {
  return {
    LINKROOM_PORT: '0',
    LINKROOM_DATA_DIR: settings.LINKROOM_DATA_DIR ?? tempDir(t),
    LINKROOM_ADMIN_TOKEN: adminToken,
    LINKROOM_PREVIEW_ALLOW: '127.0.0.1',
    ...(onPostgres &&
      !('LINKROOM_DATABASE_URL' in settings) && { LINKROOM_DATABASE_URL: await tempDatabase(t, undefined, template) }),
    ...settings,
  }
}

/**
 * A listening server in this process, stopped when the test ends, with the helpers of `api`.
 * `logs` holds its parsed log lines. `restart(changes)` gives a new one on the same data and port.
 */
export async function startApp(t, given = {}) {
  const settings = await freshSettings(t, given, process.env.TEST_DATABASE_TEMPLATE)
  const logs = []
  const log = await createLogger(settingsOf(settings).logLevel ?? 'info', {
    write(line) {
      logs.push(JSON.parse(line))
      if (logs.at(-1).msg === 'unexpected error') console.error(line)
    },
  })
  const app = await listen(settingsOf(settings), log)
  t.teardown(() => app.stop())
  const url = app.platform.localUrl()
  async function restart(changes) {
    await app.stop()
    return startApp(t, { ...settings, LINKROOM_PORT: new URL(url).port, ...changes })
  }
  return {
    ...api(url),
    app: { ...app, setupCode: app.services.accounts.setupCode },
    platform: app.platform,
    settings,
    logs,
    stop: app.stop,
    restart,
  }
}
