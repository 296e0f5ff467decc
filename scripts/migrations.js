// Writes the next migration for both databases: npm run migrations -- NAME
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'

const [name, ...flags] = process.argv.slice(2)
if (!name) throw new Error('Name the migration: npm run migrations -- NAME')

const before = new Set(readdirSync('migrations/sqlite'))
for (const dialect of ['sqlite', 'postgres']) {
  execFileSync(process.execPath, ['node_modules/drizzle-kit/bin.cjs', 'generate', '--name', name, ...flags], {
    env: { ...process.env, DIALECT: dialect },
    stdio: 'inherit',
  })
}

// drizzle-kit cannot say WITHOUT ROWID. A table with a composite key is one b-tree with it, and two without.
for (const file of readdirSync('migrations/sqlite').filter((each) => !before.has(each))) {
  const path = `migrations/sqlite/${file}`
  writeFileSync(path, readFileSync(path, 'utf8').replace(/(\tPRIMARY KEY\(.*\)\n\));/g, '$1 WITHOUT ROWID;'))
}
