// Asks a room to approve a deploy, and exits with 0 only if someone does: node deploy-approval.js VERSION && ./deploy
import { connect } from 'linkroom/client'

const { LINKROOM_URL: url, BOT_TOKEN: token, ROOM_ID: roomId } = process.env
const version = process.argv[2]
// Whatever else ends the script, it must not pass for an approval.
process.exitCode = 1
const client = await connect({ url, token })

const { messageId, seq } = await client.send(roomId, {
  text: `May I deploy ${version}?`,
  task: { type: 'Deploy', number: version, fields: [{ label: 'Environment', value: 'production' }] },
})

function onEvent({ type, message }) {
  if (message?.id !== messageId) return
  if (type === 'message.deleted') finish('withdrawn')
  else if (message.task && message.task.status !== 'pending') finish(message.task.status, message.task.operator)
}

function finish(status, operator = 'a moderator') {
  console.log(`${version}: ${status} by ${operator}`)
  process.exit(status === 'approved' ? 0 : 1)
}

// Reading from the request's own seq misses no answer, however quickly it comes.
await client.subscribe(roomId, onEvent, { after: seq, onEnd: () => finish('withdrawn') })
