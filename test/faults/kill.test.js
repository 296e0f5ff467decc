import t from 'tap'
import { killLoop } from './kill-loop.js'

t.test('kill -9 under load loses and doubles nothing', async (t) => {
  const { messages } = await killLoop(t, { kills: 5, seed: 20_270_102 })
  t.ok(messages > 0)
})
