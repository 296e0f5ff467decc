import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { AwsClient } from 'aws4fetch'
import { tempDir, until } from '../support/app.js'
import { freePorts } from '../support/ports.js'

export const hasSeaweed = !spawnSync('weed', ['version']).error

/** SeaweedFS on loopback, with one bucket. Gives linkroom's `settings` for it, and `keys()`, which lists it. */
export async function startSeaweed(t) {
  const dir = tempDir(t)
  const [accessKeyId, secretAccessKey] = ['linkroom', 'secret-for-tests']
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }]
  const identities = [{ name: 'tests', credentials, actions: ['Admin', 'Read', 'Write', 'List'] }]
  writeFileSync(join(dir, 's3.json'), JSON.stringify({ identities }))
  const listeners = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [`${part}.port`, `${part}.port.grpc`])
  const ports = await freePorts(listeners.length)
  const flags = {
    ...Object.fromEntries(listeners.map((name, index) => [name, ports[index]])),
    dir,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.volumeSizeLimitMB': 64,
    'volume.max': 20,
    'volume.minFreeSpace': 0,
    s3: true,
    's3.config': join(dir, 's3.json'),
    's3.port.iceberg': 0,
    's3.localSocket': join(dir, 's3.sock'),
    'filer.localSocket': join(dir, 'filer.sock'),
  }
  const args = ['server', ...Object.entries(flags).map(([name, value]) => `-${name}=${value}`)]
  const child = spawn('weed', args, { cwd: dir, stdio: 'ignore', env: { PATH: process.env.PATH, TMPDIR: dir } })
  const closed = once(child, 'close')
  t.teardown(() => {
    child.kill('SIGKILL')
    return closed
  })

  const bucket = `http://127.0.0.1:${ports[0]}/uploads`
  const client = new AwsClient({ accessKeyId, secretAccessKey, service: 's3', retries: 0 })
  const created = async () => (await client.fetch(bucket, { method: 'PUT' }).catch(() => undefined))?.ok
  await until(created, 'SeaweedFS to start', 90_000)
  return {
    settings: {
      LINKROOM_S3_URL: `${bucket}/chat`,
      LINKROOM_S3_ACCESS_KEY_ID: accessKeyId,
      LINKROOM_S3_SECRET_ACCESS_KEY: secretAccessKey,
    },
    async keys() {
      const listing = await (await client.fetch(`${bucket}?list-type=2`)).text()
      return Array.from(listing.matchAll(/<Key>([^<]*[^</])</g), (match) => match[1]).sort()
    },
  }
}
