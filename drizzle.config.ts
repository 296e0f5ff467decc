import { defineConfig } from 'drizzle-kit'

// `npm run migrations` runs drizzle-kit once for each database.
export default defineConfig(
  process.env.DIALECT === 'postgres'
    ? {
        dialect: 'postgresql',
        schema: './scripts/postgres-schema.cjs',
        out: './migrations/postgres',
        casing: 'snake_case',
      }
    : { dialect: 'sqlite', schema: './src/**/tables.ts', out: './migrations/sqlite', casing: 'snake_case' },
)
