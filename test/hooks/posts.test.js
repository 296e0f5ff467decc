import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { join } from 'node:path'
import sharp from 'sharp'
import t from 'tap'
import { Post } from '../../dist/chat-platforms/posts/post.js'
import { mrkdwn } from '../../dist/hooks/dialects/slack-mrkdwn.js'
import { words } from '../../dist/protocol/rich/words.js'
import { nodesOf, spell } from '../rich/support.js'
import { hookRoom } from './support.js'

const server = await hookRoom(t)
const { show, ann, room } = server
// Nothing listens here, and only a bare link would be fetched.
const url = 'http://127.0.0.1:9/a_b'
const drawn = async (body) => spell((await show(body)).tree ?? 'no tree')
const check = async (t, wrap, cases) => {
  for (const [text, wanted] of Object.entries(cases)) t.equal(await drawn(wrap(text)), wanted, text)
}

t.test("Slack's mrkdwn", async (t) => {
  await check(t, (text) => ({ text }), {
    ':rocket::+1::skin-tone-2: *v2* _is_ ~not~ `live` :own:': 'p{🚀👍🏻 strong{v2} em{is} del{not} code{live} :own:}',
    ':large_green_circle: :robot_face: :flag-cn: *ok* 10:100:20': 'p{🟢 🤖 🇨🇳 strong{ok} 10:100:20}',
    [`*<${url}?a=1&amp;b=2|log *7*>* by <@U1> <!subteam^S1>`]: `p{strong{link{log *7* → ${url}?a=1&b=2}} by @U1 @S1}`,
    '**Firing** *Env:*prod\n&gt; 5 left': 'p{strong{Firing} strong{Env:}prod}quote{p{5 left}}',
    [`\`\`\`panic\n*a* :x: &lt;nil&gt; <${url}>\`\`\``]: `codeBlock{panic\n*a* :x: <nil> ${url}}`,
    'node_exporter_up 2*3*4 /tmp/*/x/* count(*), sum(*) ~5 or ~6': 'no tree',
  })
  t.equal((await show({ text: '*a*', mrkdwn: false })).text, '*a*')
  t.match(await drawn({ text: '*Look*, @Ann' }), 'strong{Look}')
  t.match((await show({ text: '*Look*, @Ann' })).mentions, [{ userId: ann.id }])
})

t.test("Slack's attachments and blocks make one section each", async (t) => {
  const plain = (text) => ({ type: 'plain_text', text })
  const blocks = [
    { type: 'header', text: plain(':x: shop') },
    { type: 'section', fields: [{ type: 'mrkdwn', text: `*Job*\n<${url}|build>` }] },
    { type: 'header', text: plain('Next') },
    { type: 'actions', elements: [{ type: 'button', text: plain('Undo'), url, style: 'danger' }] },
    { type: 'table', rows: [[{ text: 'a' }, { text: 'b' }], [{ text: '1' }]] },
  ]
  t.equal(
    await drawn({ text: 'Down', attachments: [{ color: 'danger', blocks, footer: 'CI' }] }),
    `p{Down}section(❌ shop #a30200){fields{Job=link{build → ${url}}}h3{Next}buttons{Undo → ${url}}table{a|b/1|}note{CI}}`,
  )
  t.equal(await drawn({ attachments: [{ title: `<${url}|Build 7>` }] }), `section(Build 7 ${url}){}`)
})

t.test("DingTalk's Markdown", async (t) => {
  const wrapped = `dingtalk://dingtalkclient/page/link?pc_slide=false&url=${encodeURIComponent(url)}`
  await check(t, (text) => ({ msgtype: 'markdown', markdown: { text } }), {
    [`### \\[A\\] **[b](${wrapped})**\n> - job: a\\_b &lt;1&gt;`]: `h3{[A] strong{link{b → ${url}}}}quote{list{p{job: a_b <1>}}}`,
    '**级别: **严重<br>**Level:**S2 cpu*100/mem*2 <nil>': 'p{strong{级别: }严重\nstrong{Level:}S2 cpu*100/mem*2 <nil>}',
    '**a** __name__ __meta_x __init__.py __重要__': 'p{strong{a} __name__ __meta_x __init__.py strong{重要}}',
    'a\n         >b\nc': 'p{a}quote{p{b\nc}}',
    'a\n    ---\n    - b\n    - c': 'p{a}rule{}list{p{b}|p{c}}',
    [`- a\n[b](${url})`]: `list{p{a}}p{link{b → ${url}}}`,
    '<font color=green>**ok**</font></font> <font color="red">open':
      'section(#2eb886){p{#2eb886{strong{ok}} #a30200{open}}}',
  })
  t.equal(await drawn({ msgtype: 'link', link: { title: 'A', messageUrl: wrapped } }), `section(A ${url}){}`)
  await check(t, (text) => ({ msgtype: 'markdown', markdown: { title: 'Disk full (db1)', text } }), {
    '## 🔥 Disk full (db1)\nx': 'section(🔥 Disk full (db1)){p{x}}',
    [`## [Disk full](${url})\nx`]: `section(){h2{link{Disk full → ${url}}}p{x}}`,
    '## Other\nx': 'section(Disk full (db1)){h2{Other}p{x}}',
  })
})

t.test("Lark's tags and tables", async (t) => {
  const card = (...elements) => ({ msg_type: 'interactive', card: { schema: '2.0', body: { elements } } })
  await check(t, (content) => card({ tag: 'markdown', content, href: { v: { url } } }), {
    [`<text_tag color='red'>P0</text_tag> <a href='${url}'>see</a> &#x1F600; &sim; &#42;a&#42;`]: `p{badge{P0} link{see → ${url}} 😀 ∼ *a*}`,
    [`[a]($v) <link url='${url}'>b</link> ![chart](img_v2_1) <person id='ou_1'></person>`]: `p{link{a → ${url}} link{b → ${url}} chart @ou_1}`,
    ':Fire::DONE: :CheckMark: `:OK:` a:OK:b :Own:': 'p{🔥✅ ✔️ code{:OK:} a:OK:b :Own:}',
  })
  const built = { type: 'template', data: { template_id: 'A', template_variable: { host: '**db1**', disks: [1] } } }
  t.equal(await drawn({ msg_type: 'interactive', card: built }), 'section(){fields{host=strong{db1}|disks=[1]}}')
  const columns = [
    { name: 'h', display_name: 'Host' },
    { name: 's', data_type: 'options' },
    { name: 't', data_type: 'date' },
    { name: 'n', data_type: 'lark_md' },
  ]
  const rows = [{ h: '*db*', s: [{ text: 'down', color: 'red' }], t: 0, n: '**9**' }]
  t.equal(
    await drawn(
      card({ tag: 'table', columns, rows }, { tag: 'note', elements: [{ tag: 'plain_text', content: 'v1' }] }),
    ),
    'table{Host|s|t|n/*db*|badge{down}|1970-01-01 00:00 UTC|strong{9}}note{v1}',
  )
})

t.test("times are in the server's zone", async (t) => {
  const content = "<local_datetime millisecond='1700000000000'></local_datetime>"
  for (const [zone, time] of [
    ['Asia/Shanghai', '2023-11-15 06:13 UTC+08:00'],
    ['America/St_Johns', '2023-11-14 18:43 UTC-03:30'],
    ['UTC', '2023-11-14 22:13 UTC'],
  ]) {
    process.env.TZ = zone
    t.equal((await show({ msg_type: 'interactive', card: { elements: [{ tag: 'markdown', content }] } })).text, time)
  }
})

t.test('WeCom', async (t) => {
  const wecom = (msgtype, content) => ({ msgtype, [msgtype]: content })
  const answer = await show(wecom('markdown', { content: '**Disk** <font color="info">ok</font>' }))
  t.same([answer.body, spell(answer.tree)], [{ errcode: 0, errmsg: 'ok' }, 'p{strong{Disk} #2eb886{ok}}'])
  t.equal(await drawn(wecom('news', { articles: [{ title: 'A', description: 'b', url }] })), `section(A ${url}){p{b}}`)
  const card = {
    main_title: { title: 'A' },
    horizontal_content_list: [{ keyname: 'k', value: 'v' }],
    jump_list: [{ title: 'Go', url }],
  }
  t.equal(await drawn(wecom('template_card', card)), `section(A){fields{k=v}buttons{Go → ${url}}}`)
  t.match((await show(wecom('file', { media_id: 'x' }))).body, { errcode: 40008, errmsg: /file/ })
})

t.test("only a platform's own mentions call anyone", async (t) => {
  const calls = async (body) =>
    (await show(body)).calls?.map(({ platform, kind, id }) => `${platform} ${kind} ${id}`.trim())
  const markdown = { text: '**Down** @13800000000 @13900000000' }
  const at = { atMobiles: [13800000000], atUserIds: 'kim,<b>', isAtAll: true }
  t.same(await calls({ msgtype: 'markdown', markdown, at }), [
    'dingtalk mobile 13800000000',
    'dingtalk all',
    'dingtalk user kim',
  ])
  t.equal(await drawn({ msgtype: 'markdown', markdown, at }), 'p{strong{Down} mention{@13800000000} @13900000000}')
  const content = '<at id=all></at> <at ids=ou_1,ou_2></at> `<at id=ou_3></at>` &#60;at id=ou_4&#62;'
  t.same(await calls({ msg_type: 'interactive', card: { elements: [{ tag: 'markdown', content }] } }), [
    'lark all',
    'lark user ou_1',
    'lark user ou_2',
  ])
  const text = { content: 'hi <@kim>', mentioned_list: ['@all'], mentioned_mobile_list: ['138'] }
  t.same(await calls({ msgtype: 'text', text }), ['wecom user kim', 'wecom all', 'wecom mobile 138'])
  for (const body of [{ text: '<!channel> <at id=all></at>' }, { msgtype: 'markdown', markdown }])
    t.equal(await calls(body), undefined)
  const long = await show({ msgtype: 'text', text: { content: 'word '.repeat(5_000) }, at: { isAtAll: true } })
  t.same(
    long.made.map(({ calls }) => calls?.length),
    [1, undefined],
    'a post that is split calls once',
  )
})

t.test("a picture is served as a card's is, unless the room has no cards", async (t) => {
  const png = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
    .png()
    .toBuffer()
  const site = createServer((_, response) => response.setHeader('content-type', 'image/png').end(png)).listen(
    0,
    '127.0.0.1',
  )
  t.teardown(() => site.close().closeAllConnections())
  await once(site, 'listening')
  const body = { attachments: [{ title: 'CPU', image_url: `http://127.0.0.1:${site.address().port}/a.png` }] }
  const picture = async () => [...nodesOf((await show(body)).tree)].find(({ type }) => type === 'image')
  const answer = await fetch(server.url + (await picture()).src)
  t.same([answer.status, answer.headers.get('content-type')], [200, 'image/jpeg'])
  await ann.patch(`/api/rooms/${room.id}`, { previews: false })
  t.equal((await picture()).src, undefined)
})

t.test('a long post keeps its code, its table and its links in every message', async (t) => {
  const log = Array.from({ length: 3_000 }, (_, at) => `  *line* ${at}`).join('\n')
  const code = (await show({ text: `\`\`\`\n${log}\n\`\`\`` })).made
  t.ok(code.length > 1)
  t.equal(code.map(({ tree: [block] }) => block.type === 'codeBlock' && block.text).join('\n'), log)
  const rows = Array.from({ length: 2_000 }, (_, at) => ({ h: `host-number-${at}` }))
  const { made } = await show({
    msg_type: 'interactive',
    card: { elements: [{ tag: 'table', columns: [{ name: 'h' }], rows }] },
  })
  t.same(
    made.flatMap(({ tree }) => tree.flatMap((table) => table.rows.slice(1).flat(2))),
    rows.map(({ h }) => h),
  )
  const dense = (await show({ text: `<${url}|a> `.repeat(3_000) })).made
  t.equal([...nodesOf(dense.map(({ tree }) => tree))].filter((node) => node.url).length, 3_000)
  t.ok(dense.every(({ tree }) => JSON.stringify(tree).length < 70_000))
})

t.test('a long post lets other work run while it is read', async (t) => {
  let turns = 0
  const timer = setInterval(() => turns++, 0)
  const blocks = await new Post().parse('*a* '.repeat(100_000), mrkdwn)
  clearInterval(timer)
  t.ok(turns > 2)
  t.ok(JSON.stringify(blocks).length < 1_600_000, 'its tree is bounded')
  const [, parsed, typed] = /^((?:a\s+)+)(.*)$/s.exec(words(blocks))
  const count = parsed.split('a').length - 1
  t.ok(typed.replace(/\s/g, '') === '*a*'.repeat(100_000 - count), 'the rest is as typed')
})

t.test('a hook has only so many large bodies read at once, and its small posts go on', async (t) => {
  const { url, path, post, messages } = await hookRoom(t)
  const body = JSON.stringify({ text: 'large', padding: ' '.repeat(20_000) })
  const stalled = Array.from({ length: 32 }, () => {
    const headers = { 'content-length': body.length, expect: '100-continue' }
    const call = request(url + path, { method: 'POST', agent: false, headers })
    return call.on('error', () => {})
  })
  await Promise.all(stalled.map((call) => new Promise((received) => call.on('continue', received).write('{'))))
  await post({ text: 'small' })
  const waiting = post(body)
  await post({ text: 'small' })
  await post({ text: 'small' })
  t.equal((await messages()).length, 3)
  for (const call of stalled) call.destroy()
  t.equal((await waiting).status, 200)
})

const shared = join(import.meta.dirname, '../../../shared/posts')

t.test('outside samples show no raw marks', { skip: !existsSync(shared) && '../shared/posts is absent' }, async (t) => {
  await ann.patch(`/api/rooms/${room.id}`, { previews: false })
  for (const name of readdirSync(shared).filter((file) => file.endsWith('.json'))) {
    const { tree, made } = await show(readFileSync(join(shared, name), 'utf8'))
    t.equal(made.length, 1, name)
    t.notMatch(words(tree), /\*|\\|\]\(|<[!a-z]|&\w+;|:[a-z_]+:|^#/m, name)
  }
})
