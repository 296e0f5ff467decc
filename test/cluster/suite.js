// Runs the ordinary suite on a throwaway PostgreSQL: npm run test:postgres -- [TEST FILES]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { startPostgres } from './support/postgres.js'

const postgres = await startPostgres()
const suite = spawn('npm', ['test', '--', ...process.argv.slice(2)], {
  cwd: join(import.meta.dirname, '../..'),
  env: { ...process.env, TEST_DATABASE_URL: postgres.url },
  stdio: 'inherit',
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => suite.kill(signal))
try {
  process.exitCode = (await once(suite, 'close'))[0] ?? 1
} finally {
  await postgres.remove()
}
