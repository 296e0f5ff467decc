// npm run bench [-- [--quick] SUITE [ARGUMENT…]]. With no suite it runs `chat`; `all` runs every one.
import { execFileSync, execSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { join } from 'node:path'

const here = import.meta.dirname
const suites = readdirSync(here).filter((name) => existsSync(join(here, name, 'index.js')))
const args = process.argv.slice(2)
const wanted = args.find((arg) => !arg.startsWith('--')) ?? 'chat'
if (wanted !== 'all' && !suites.includes(wanted)) {
  console.error(`There is no suite "${wanted}". The suites are ${suites.join(', ')} and all.`)
  process.exit(1)
}
if (!existsSync(join(here, 'node_modules'))) execSync('npm ci --ignore-scripts', { cwd: here, stdio: 'inherit' })

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`)
for (const suite of wanted === 'all' ? suites : [wanted]) {
  console.log(`\n## ${suite}`)
  execFileSync(process.execPath, [join(here, suite, 'index.js'), ...args.filter((arg) => arg !== wanted)], {
    stdio: 'inherit',
  })
}
