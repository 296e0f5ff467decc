import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { api } from '../support/api.js'
import { tempDir, until } from '../support/app.js'
import { hookRoom } from './support.js'

const program = ['prometheus-alertmanager', 'alertmanager'].find((name) => !spawnSync(name, ['--version']).error)

async function startAlertmanager(t, hookUrl) {
  const dir = tempDir(t)
  const slack = { api_url: hookUrl, channel: '#ops', send_resolved: true }
  const config = {
    route: { receiver: 'ops', group_by: ['alertname'], group_wait: '0s', group_interval: '1s' },
    receivers: [{ name: 'ops', slack_configs: [slack] }],
  }
  writeFileSync(join(dir, 'config.yml'), JSON.stringify(config))
  const flags = {
    'config.file': join(dir, 'config.yml'),
    'storage.path': dir,
    'web.listen-address': '127.0.0.1:0',
    'web.external-url': 'http://alerts.example',
    'cluster.listen-address': '',
  }
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`)
  const child = spawn(program, args, { env: { PATH: process.env.PATH }, stdio: ['ignore', 'ignore', 'pipe'] })
  const closed = once(child, 'close')
  t.teardown(() => {
    child.kill('SIGKILL')
    return closed
  })
  let log = ''
  child.stderr.on('data', (text) => {
    log += text
  })
  const [, address] = await until(() => log.match(/Listening on.*address=(127\.0\.0\.1:[1-9]\d*)/), 'Alertmanager')
  return { ...api(`http://${address}`).anonymous, log: () => log }
}

t.test('Alertmanager fires and resolves', { skip: !program && 'prometheus-alertmanager is not on PATH' }, async (t) => {
  const { hook, messages } = await hookRoom(t)
  const alertmanager = await startAlertmanager(t, hook.url)
  const alert = { labels: { alertname: 'DiskFull', instance: 'db1' }, startsAt: new Date(Date.now() - 60_000) }
  const posted = (count) => until(async () => (await messages())[count - 1])

  await alertmanager.post('/api/v2/alerts', [alert])
  t.match(await posted(1), {
    text: /^\[FIRING:1\] DiskFull \(db1\)/,
    attachments: [{ color: '#a30200', titleLink: 'http://alerts.example/#/alerts?receiver=ops' }],
  })
  await alertmanager.post('/api/v2/alerts', [{ ...alert, endsAt: new Date() }])
  t.match(await posted(2), { text: /^\[RESOLVED\] DiskFull/, attachments: [{ color: '#2eb886' }] })
  t.notMatch(alertmanager.log(), /Notify.*failed/)
})
