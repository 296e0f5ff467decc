// The schema that drizzle-kit reads for PostgreSQL: the twin of every table in a `tables.ts`.
const { readdirSync } = require('node:fs')
const { basename } = require('node:path')
const { is, Table } = require('drizzle-orm')
const { postgresTable } = require('../src/platform/database/postgres-tables.ts')

for (const file of readdirSync(`${__dirname}/../src`, { recursive: true }).sort()) {
  if (basename(file) !== 'tables.ts') continue
  for (const [name, table] of Object.entries(require(`../src/${file}`))) {
    if (is(table, Table)) module.exports[name] = postgresTable(table)
  }
}
