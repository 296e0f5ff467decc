import { Webhook } from 'standardwebhooks'
import { Refusal, startStandIn } from './server.js'

/**
 * A Standard Webhooks receiver. Each of `accepted` has the `id` and the parsed `body`; a repeated id is answered but
 * not recorded again. Script a refusal as `{ status }`.
 */
export async function startWebhook(settings = {}) {
  function handle(request, receiver) {
    const { headers, raw } = request
    const id = headers['webhook-id']
    let body
    try {
      body = new Webhook(receiver.secret).verify(raw, headers)
    } catch (error) {
      throw new Refusal(401, error.message, { status: 401 })
    }
    if (id.includes('.')) receiver.flags.push(`the id ${id} holds a dot`)
    for (const earlier of receiver.requests) {
      const sameId = earlier.headers['webhook-id'] === id
      if (sameId !== (earlier.raw === raw)) receiver.flags.push(sameId ? `${id} changed its body` : `${id} is a new id`)
    }
    if (!receiver.accepted.some((each) => each.id === id)) {
      receiver.accepted.push({ ...request, id, body, text: body.data?.message?.text ?? body.type })
    }
    return {}
  }
  const receiver = await startStandIn(
    { secret: 'whsec_bGlua3Jvb20tZGVtby1rZXktMDEyMzQ1Njc4OWFiY2Q=', ...settings },
    { handle, refusalBody: (_code, error) => ({ error }) },
  )
  receiver.url = `${receiver.origin}/events/webhook-token-0123`
  /** The body of `POST /api/destinations`. */
  receiver.destination = (fields) => ({
    name: 'Webhook',
    kind: 'webhook',
    url: receiver.url,
    secret: receiver.secret,
    ...fields,
  })
  return receiver
}
