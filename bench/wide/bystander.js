// A worker thread that sends a message every few milliseconds, until asked for the times that its acks took.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { parentPort, workerData } from 'node:worker_threads'
import { openSocket } from '../../test/support/socket.js'

const { url, token, room } = workerData
const socket = await openSocket(url, { token })
for (let n = 0; n < 300; n++) await socket.send(room, 'warming up')

let running = true
once(parentPort, 'message').then(() => {
  running = false
})
parentPort.postMessage('ready')
const times = []
do {
  const start = performance.now()
  await socket.send(room, 'still here')
  times.push(performance.now() - start)
  await sleep(3)
} while (running)
parentPort.postMessage(times)
socket.close()
