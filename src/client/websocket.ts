/** What `#websocket` is outside Node. In Node it is `ws`, which alone has `terminate`. */
export const WebSocket: new (url: string) => WebSocket = globalThis.WebSocket
export type WebSocket = globalThis.WebSocket & { terminate?(): void }
