import { columnsOf } from './database.js'

const tidy = (text) => text?.replace(/\s+/g, ' ').trim()

async function sqliteKeys(db, table) {
  const names = async (text, of) => (await db.all(text, of)).map(({ name }) => name)
  const indexes = {}
  const listed = `select name, "unique", sql from pragma_index_list(?) left join sqlite_master using (name) where origin <> 'pk'`
  for (const { name, unique, sql } of await db.all(listed, table)) {
    const columns = await names('select name from pragma_index_info(?) order by seqno', name)
    indexes[name] = { columns, unique: Boolean(unique), where: tidy(sql.split(/ WHERE /)[1]) }
  }
  return { key: await names('select name from pragma_table_info(?) where pk > 0 order by pk', table), indexes }
}

async function postgresKeys(db, table) {
  const listed = `select indexrelid::regclass::text as name, indisprimary, indisunique, pg_get_expr(indpred, indrelid) as filter,
    array(select attname::text from unnest(indkey) with ordinality as k (number, place)
      join pg_attribute on attrelid = indrelid and attnum = number order by place) as columns
    from pg_index where indrelid = ?::regclass`
  const keys = { key: [], indexes: {} }
  for (const { name, indisprimary, indisunique, filter, columns } of await db.all(listed, `"${table}"`)) {
    if (indisprimary) keys.key = columns
    else keys.indexes[name] = { columns, unique: indisunique, where: filter ?? undefined }
  }
  return keys
}

/** `{ table: { columns, key, indexes } }`, as the database itself tells it. */
export async function schemaOf(db) {
  const schema = {}
  for (const [table, columns] of Object.entries(await columnsOf(db))) {
    schema[table] = { columns, ...(await (db.dialect === 'sqlite' ? sqliteKeys : postgresKeys)(db, table)) }
  }
  return schema
}
