import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { api } from './api.js'

export const cli = join(import.meta.dirname, '../../bin/linkroom.cjs')

/** tap puts its loaders into every child's NODE_OPTIONS, and they change how a process starts and takes signals. */
export const plainNode = [...(process.platform === 'win32' ? [] : ['env', '-u', 'NODE_OPTIONS']), process.execPath]

/** Options for `startServer` under which `ask(question)` reaches `probe.js`. */
export const probed = { ipc: true, nodeFlags: ['--expose-gc', '--import', new URL('./probe.js', import.meta.url).href] }

/** Runs the `linkroom` command, or another `script`, with these settings alone. `exited` gives its code and output. */
export function runCli(args, settings, { cwd = import.meta.dirname, nodeFlags = [], script = cli, ipc = false } = {}) {
  const [command, ...rest] = [...plainNode, ...nodeFlags, script, ...args]
  const child = spawn(command, rest, {
    cwd,
    env: { PATH: process.env.PATH, NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE, ...settings },
    stdio: ['ignore', 'pipe', 'pipe', ...(ipc ? ['ipc'] : [])],
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  return { child, output, exited: once(child, 'close').then(([code]) => ({ code, ...output })) }
}

/** A real `linkroom serve` process, with the helpers of `api`. `kill(signal)` resolves once it has exited. */
export async function startServer(settings, options) {
  const run = runCli(['serve'], settings, options)
  const url = await new Promise((resolve, reject) => {
    run.child.stdout.on('data', function look() {
      const found = run.output.stdout.match(/listening on (http[^"\s]+)/)
      if (!found) return
      run.child.stdout.off('data', look)
      resolve(found[1])
    })
    run.exited.then(({ code, stderr }) => reject(new Error(`The server exited with ${code}: ${stderr}`)))
  })
  function kill(signal = 'SIGKILL') {
    run.child.kill(signal)
    return run.exited
  }
  async function ask(question) {
    run.child.send(question)
    return (await once(run.child, 'message'))[0].answer
  }
  return { ask, ...api(url), ...run, settings: { ...settings, LINKROOM_PORT: new URL(url).port }, kill }
}
