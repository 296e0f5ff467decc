// worker.js CLAIMS FILE… runs, one after another, the files that no other worker has claimed in the folder CLAIMS.
import { mkdirSync } from 'node:fs'
import module from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'
// Loaded before the hook is, because a hook slows every import after it.
import '../support/app.js'
import { resolve, setFileTest } from './file-test.js'

// Node 20 has only the second way, and Node 26 deprecates it.
if (module.registerHooks) module.registerHooks({ resolve })
else module.register('./file-test.js', import.meta.url)

const [claims, ...files] = process.argv.slice(2)
t.setTimeout(0)
for (const [index, file] of files.entries()) {
  const claimed = mkdirSync(join(claims, String(index)), { recursive: true })
  if (!claimed) continue
  await t.test(file, { timeout: 300_000 }, async (t) => {
    setFileTest(t)
    await import(pathToFileURL(file))
  })
}
