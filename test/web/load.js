import { join } from 'node:path'
import { build } from 'esbuild'

/** A module of src/web that needs no browser. The build bundles them all into one, so it is compiled here. */
export async function loadWebModule(path) {
  const entryPoints = [join(import.meta.dirname, '../../src/web', path)]
  const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false })
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
}
