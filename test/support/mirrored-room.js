import { startDingtalk, startLark } from './stand-ins/index.js'

/** A room of the administrator's whose messages go to a stand-in of each platform. */
export async function startMirroredRoom({ admin }, members, fields) {
  const room = await admin.room(members, fields)
  const platforms = { DingTalk: await startDingtalk(), Lark: await startLark() }
  for (const platform of Object.values(platforms)) {
    const destination = await admin.post('/api/destinations', platform.destination({ language: 'en' }))
    await admin.post('/api/mirrors', { roomId: room.id, destinationId: destination.id, events: ['message.created'] })
  }
  return { room, platforms, close: () => Promise.all(Object.values(platforms).map((platform) => platform.close())) }
}
