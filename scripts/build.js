// Compiles src/ to dist/. Types are checked by `npm run typecheck`, not here.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { buildWeb } from './build-web.js'
import { buildWidget } from './build-widget.js'

const root = join(import.meta.dirname, '..')
const src = join(root, 'src')
const dist = join(root, 'dist')

rmSync(dist, { recursive: true, force: true })
const forNode = { format: 'esm', target: 'es2023', sourcemap: true, sourcesContent: false, logLevel: 'warning' }
await Promise.all([
  build({
    ...forNode,
    entryPoints: readdirSync(src, { recursive: true })
      .filter((file) => /(?<!\.d)\.ts$/.test(file) && !/^web[\\/]/.test(file))
      .map((file) => join(src, file)),
    outdir: dist,
    outbase: src,
  }),
  // The command starts sooner from a few files than from hundreds. Each thread's script is found beside them by name.
  build({
    ...forNode,
    entryPoints: [
      'cli/main.ts',
      ...readdirSync(src, { recursive: true }).filter((file) => file.endsWith('-thread.ts')),
    ].map((file) => join(src, file)),
    entryNames: '[name]',
    outdir: join(dist, 'command'),
    bundle: true,
    splitting: true,
    platform: 'node',
    packages: 'external',
  }),
])
await Promise.all([buildWeb(join(src, 'web'), join(dist, 'web')), buildWidget(src, dist)])
