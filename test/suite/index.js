// Shares test files out among a few long-lived processes. A process for each file would spend most of its time loading
// and compiling the server again. With no argument it runs all but the browser's and the cluster's; an argument names
// one folder.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import t from 'tap'
import { plainNode } from '../support/process.js'

const [folder = ''] = process.argv.slice(2)
const root = join(import.meta.dirname, '..', folder)
const files = readdirSync(root, { recursive: true })
  .filter((file) => file.endsWith('.test.js') && !/^(browser|cluster)[\\/]/.test(file))
  .map((file) => relative('.', join(root, file)))
  .sort()

/** Ids never go back in time, so a file that moves the clock would affect the files after it. */
const movesClock = (file) => /intercept\(Date|turnClockBack/.test(readFileSync(file, 'utf8'))

const claims = mkdtempSync(join(tmpdir(), 'linkroom-suite-'))
t.teardown(() => rmSync(claims, { recursive: true }))
t.setTimeout(0)
t.jobs = { cluster: 2, browser: 3 }[folder] ?? 4

/** A large young generation spares most of the garbage collection. */
function run(name, args) {
  const [command, ...flags] = [
    ...plainNode,
    '--enable-source-maps',
    '--min-semi-space-size=32',
    '--max-semi-space-size=32',
  ]
  t.spawn(command, [...flags, ...args], { name, buffered: true, timeout: 3_600_000 })
}
for (const file of files.filter(movesClock)) run(file, [file])
const shared = [join(import.meta.dirname, 'worker.js'), claims, ...files.filter((file) => !movesClock(file))]
for (let number = 1; number <= t.jobs; number++) run(`worker ${number}`, shared)
