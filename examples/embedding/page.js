// The page around the chat. Messages and cards are others' text, so they go in as text nodes.
import { openChat } from './chat.js'

const element = (tag, fields) => Object.assign(document.createElement(tag), fields)

function item({ sender, text, links }) {
  const cards = links
    .filter(({ preview }) => preview)
    .map(({ url, preview }) =>
      element('a', { href: url, textContent: ` ${preview.title}`, target: '_blank', rel: 'noreferrer' }),
    )
  const row = element('li', { textContent: `${sender.name}: ${text}` })
  row.append(...cards)
  return row
}

const chat = await openChat({
  ...(await (await fetch('/chat')).json()),
  token: async () => (await fetch('/chat-token')).text(),
  render: (messages) => document.querySelector('ol').replaceChildren(...messages.map(item)),
})

const input = document.querySelector('input')
input.disabled = false
input.form.addEventListener('submit', (event) => {
  event.preventDefault()
  chat.send(input.value).catch((error) => alert(error.message))
  input.value = ''
})
