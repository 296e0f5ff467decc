import fc from 'fast-check'
import t from 'tap'
import { findLinks } from '../../dist/links/index.js'
import { loadWebModule } from './load.js'

const { parse, plainText } = await loadWebModule('markdown/parse.ts')

const parsed = (text, mentions = []) => parse(text, [...findLinks(text), ...mentions])

function spell(node) {
  if (typeof node === 'string') return node
  const inside = node.children?.map(spell).join('') ?? node.text
  return `${node.type}{${inside}${node.url ? ` → ${node.url}` : ''}}`
}

const leaves = (node) => (node.children ? node.children.flatMap(leaves) : [node])
const depth = (node) => 1 + Math.max(0, ...(node.children ?? []).map(depth))

t.test('marks', async (t) => {
  const cases = {
    'a **b** *c* _d_ ~~e~~ ***f***': 'text{a strong{b} em{c} em{d} del{e} strong{em{f}}}',
    '**a _b_ `c`**': 'text{strong{a em{b} code{c}}}',
    '请看**“重点”**部分': 'text{请看strong{“重点”}部分}',
    '`**a**` and ``b ` c``': 'text{code{**a**} and code{b ` c}}',
    '> a\n> **b**\nc': 'quote{a\nstrong{b}}text{c}',
    '＞引用\r\n回答': 'quote{引用}text{回答}',
    '## Title\nbody': 'heading{Title}text{body}',
    'a\n\nb': 'text{a\n\nb}',
    'a\n```js\n  b\n> **c**\n```\nd': 'text{a}block{  b\n> **c**}text{d}',
    'run ```npm test``` now': 'text{run }block{npm test}text{ now}',
    '```word\n```': 'block{word}',
    '```\nnever closed': 'block{never closed}',
    '~~~\na\n~~~': 'block{a}',
  }
  for (const [text, wanted] of Object.entries(cases)) t.equal(parsed(text).map(spell).join(''), wanted, text)
})

t.test('what only looks like a mark stays as typed', async (t) => {
  const texts = ['snake_case_name', '__init__', '2*3*4', 'a * b * c', '**open', '`open', '**a\nb**', '****', '>_<']
  for (const text of [...texts, '>= 3', '#12', '<b>a</b> &amp;', '[a](javascript:alert(1))', 'constructor']) {
    t.equal(parsed(text).map(spell).join(''), `text{${text}}`, text)
  }
})

t.test('links and mentions', async (t) => {
  const url = 'https://example.com/a_b_c'
  const cases = {
    [`**${url}**`]: `text{strong{link{${url} → ${url}}}}`,
    [`see [the [new] docs](${url}).`]: `text{see link{the [new] docs → ${url}}.}`,
    [`![chart](${url})`]: `text{link{chart → ${url}}}`,
    [`<${url}|docs> <${url}>`]: `text{link{docs → ${url}} link{${url} → ${url}}}`,
    [`\`${url}\``]: `text{code{${url}}}`,
    [`[bank.example](${url})`]: `text{[bank.example](link{${url} → ${url}})}`,
  }
  for (const [text, wanted] of Object.entries(cases)) t.equal(parsed(text).map(spell).join(''), wanted, text)
  t.equal(spell(parsed('@_a_ hi', [{ userId: 'u', start: 0, end: 4 }])[0]), 'text{mention{@_a_} hi}')
  t.equal(plainText('> **a**\n\n```\nb  c\n```'), 'a b c')
})

t.test('no word is lost or moved, and every link that the server found can be clicked', async (t) => {
  const pieces = [
    '*',
    '**',
    '_',
    '~~',
    '~~~',
    '`',
    '```',
    '\n',
    '> ',
    '# ',
    ' ',
    '[',
    '](',
    ')',
    '<',
    '|',
    '>',
    '!',
    '字',
    '文',
  ]
  const texts = fc.array(fc.constantFrom(...pieces, 'https://example.com/'), { maxLength: 30, size: 'max' })
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(texts, (parts) => {
        const text = parts.join('')
        const blocks = parsed(text)
        const all = blocks.flatMap(leaves)
        const words = (string) => string.replace(/[^字文]/g, '')
        const links = findLinks(text)
        const urls = all.flatMap((leaf) => leaf.url ?? [])
        const shown = all.map((leaf) => leaf.text ?? leaf).join('')
        return (
          urls.join() === links.map(({ url }) => url).join() &&
          (links.length > 0 || words(shown) === words(text)) &&
          blocks.every((block) => depth(block) <= 8)
        )
      }),
      { seed: 1, numRuns: 5_000 },
    ),
  )
})

t.test('time is linear: 25 times the longest message still parses', async (t) => {
  for (const unit of ['*a ', '**a _b ', '[', '`a``', '> ', '\n', '```a']) {
    t.ok(Array.isArray(parse(unit.repeat(400_000 / unit.length))), JSON.stringify(unit))
  }
})
