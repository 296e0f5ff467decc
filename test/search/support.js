export const searchPath = (query) =>
  `/api/search?${new URLSearchParams(typeof query === 'string' ? { q: query } : query)}`

/** The texts that a query, or a string as its `q`, finds for `user`, newest first. */
export async function found(user, query) {
  return (await user.get(searchPath(query))).messages.map(({ text }) => text)
}

/** Sends many messages quickly, in order. */
export async function sendAll(user, room, texts) {
  const socket = await user.socket()
  for (let at = 0; at < texts.length; at += 200) {
    const some = texts.slice(at, at + 200)
    await Promise.all(some.map((text) => socket.send(room, text)))
  }
  socket.close()
}
