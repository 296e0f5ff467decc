import { execFile, execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { postgresClient } from '../../../dist/platform/database/postgres-pool.js'
import { until } from '../../support/app.js'
import { freePorts } from '../../support/ports.js'

function findInitdb() {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : []
  return [...process.env.PATH.split(delimiter), ...versions.map((version) => join(debian, version, 'bin'))]
    .map((folder) => join(folder, 'initdb'))
    .find(existsSync)
}

/** The options of a test that skips where PostgreSQL is absent. */
export const needsPostgres = { skip: !findInitdb() && 'PostgreSQL is not installed' }

function findPrograms() {
  const initdb = findInitdb()
  if (!initdb) throw new Error("This needs PostgreSQL's initdb, on PATH or under /usr/lib/postgresql/*/bin.")
  return dirname(realpathSync(initdb))
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid() !== 0) return {}
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']))
  return { uid: id('-u'), gid: id('-g') }
}

/** The rows of one query, on a connection of its own. */
export async function ask(url, text, values) {
  const client = postgresClient(url)
  try {
    await client.connect()
    return (await client.query(text, values)).rows
  } finally {
    await client.end()
  }
}

/**
 * A throwaway PostgreSQL on loopback, with its stock settings but for those given.
 * - `stop()` shuts it down, `crash()` ends it with no checkpoint, `start()` brings it back and `remove()` deletes it.
 * - `run(program, ...args)` runs one of its tools, and `log()` gives what it has logged.
 */
export async function startPostgres(settings = {}) {
  const programs = findPrograms()
  const dir = mkdtempSync(join(tmpdir(), 'linkroom-postgres-'))
  const options = { ...unprivileged(), cwd: dir }
  if (options.uid) chownSync(dir, options.uid, options.gid)
  const [password, [port]] = [randomUUID(), await freePorts(1)]
  const url = `postgres://postgres:${password}@127.0.0.1:${port}/postgres`
  writeFileSync(join(dir, 'password'), password, { mode: 0o644 })
  const run = (program, args, how) => promisify(execFile)(join(programs, program), args, how)
  const login = ['--username=postgres', '--auth=password', '--pwfile=password']
  await run('initdb', ['data', ...login, '--encoding=UTF8', '--locale=C', '--no-sync'], options)

  let [child, closed, log] = [undefined, undefined, '']
  async function start() {
    const flags = ['-D', 'data', '-h', '127.0.0.1', '-p', port, '-k', '', '-N', 200]
    for (const [name, value] of Object.entries(settings)) flags.push(`--${name}=${value}`)
    child = spawn(join(programs, 'postgres'), flags, { ...options, stdio: ['ignore', 'ignore', 'pipe'] })
    child.stderr.on('data', (text) => {
      log += text
    })
    closed = once(child, 'close')
    await until(() => {
      if (child.exitCode !== null) throw new Error(`PostgreSQL did not start: ${log}`)
      return ask(url, 'select 1').catch(() => false)
    }, 'PostgreSQL')
  }
  async function end(signal) {
    child.kill(signal)
    await closed
  }
  const deleteFolder = () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 })
  // For a test that ends before its teardown.
  const abandon = () => child.kill('SIGQUIT') && deleteFolder()
  process.on('exit', abandon)
  await start()
  return {
    url,
    start,
    stop: () => end('SIGINT'),
    crash: () => end('SIGQUIT'),
    run: (program, ...args) => run(program, args),
    log: () => log,
    async remove() {
      await end('SIGQUIT')
      process.off('exit', abandon)
      deleteFolder()
    },
  }
}

export async function tempPostgres(t) {
  const postgres = await startPostgres()
  t.teardown(postgres.remove)
  return postgres
}
