// Socket.IO as its own tutorial builds a chat: store, emit to the room, acknowledge.
import { createServer } from 'node:http'
import { Server } from 'socket.io'
import { store } from './store.js'

const http = createServer()
const io = new Server(http, { transports: ['websocket'], serveClient: false })

io.on('connection', (socket) => {
  // Socket.IO's own advice for saving memory.
  socket.conn.request = null
  socket.on('subscribe', (roomId, ack) => {
    socket.join(roomId)
    ack()
  })
  socket.on('send', (draft, ack) => {
    const message = store(draft.roomId, socket.handshake.auth.user, draft)
    io.to(message.roomId).emit('message', message)
    ack({ id: message.id })
  })
})
http.listen(0, '127.0.0.1', 8192, () => console.log(`listening on http://127.0.0.1:${http.address().port}`))
