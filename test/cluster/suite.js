// Runs the ordinary suite on a throwaway PostgreSQL: npm run test:postgres -- [TEST FILES]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { migratePostgres } from '../../dist/platform/database/postgres-setup.js'
import { ask, startPostgres } from './support/postgres.js'

// No test of this suite crashes the database or its machine. The cluster's tests do, on servers of their own.
const postgres = await startPostgres({ fsync: 'off', full_page_writes: 'off' })
// The default, SCRAM, makes each of thousands of connections derive a key.
await ask(
  postgres.url,
  `set password_encryption = md5; alter role postgres password '${new URL(postgres.url).password}'`,
)
await ask(postgres.url, 'create database migrated')
await migratePostgres(new URL('/migrated', postgres.url).href)
const suite = spawn('npm', ['test', '--ignore-scripts', '--', ...process.argv.slice(2)], {
  cwd: join(import.meta.dirname, '../..'),
  env: { ...process.env, TEST_DATABASE_URL: postgres.url, TEST_DATABASE_TEMPLATE: 'migrated' },
  stdio: 'inherit',
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => suite.kill(signal))
try {
  process.exitCode = (await once(suite, 'close'))[0] ?? 1
} finally {
  await postgres.remove()
}
