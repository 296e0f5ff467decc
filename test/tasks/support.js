import { startApp } from '../support/app.js'

/** A server with a room that holds a bot, Ann and Bob, and a channel for that room. */
export async function taskRoom(t, settings) {
  const server = await startApp(t, settings)
  const [bot, ann, bob] = await Promise.all([server.user('Deploy', 'bot'), server.user('Ann'), server.user('Bob')])
  const room = await ann.room([bot, bob])
  const channel = await server.admin.post('/api/channels', { name: 'ERP', roomIds: [room.id] })
  return {
    ...server,
    bot,
    ann,
    bob,
    room,
    channel,
    /** Resolves to the message. */
    ask: (task, to = room) => bot.send(to, 'Please look', { task: { type: 'deploy', number: '1', ...task } }),
    sync: (body, headers) =>
      server.anonymous.call('POST', '/open/callback/status-sync', body, { 'x-channel-auth': channel.key, ...headers }),
    taskOf: async (message) => (await ann.get(`/api/messages/${message.id}`)).task,
    historyOf: async (message) => (await ann.get(`/api/tasks/${message.task.id}/history`)).changes,
    /** The room's `task.updated` events. */
    updates: async () =>
      (await ann.get(`/api/rooms/${room.id}/events?after=0&limit=200`)).events.filter(
        ({ type }) => type === 'task.updated',
      ),
  }
}
