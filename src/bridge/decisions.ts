import { and, eq, or } from 'drizzle-orm'
import type { DecisionButtons, InboundDecision, Toast } from '../chat-platforms/bridge.js'
import { param, query } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { isoTime } from '../platform/time.js'
import type { Language } from '../protocol/destinations.js'
import type { Message } from '../protocol/messages.js'
import type { Task } from '../protocol/tasks.js'
import { cut, foldCase } from '../protocol/text.js'
import { tasks } from '../tasks/tables.js'
import type { ListeningApp } from './apps.js'
import type { Context } from './context.js'
import { isRefusal } from './group-messages.js'
import { findIdentity, linkedActor } from './identities.js'
import { explain, sayIn } from './wording.js'

type Decision = Pick<InboundDecision, 'senderId' | 'status' | 'opinion' | 'editedAt'>
type Candidate = { id: string; status: string; roomId: string }

const maxOpinionLength = 2_000
/** A task by its id, and by when its message was edited, if it was. */
const exactTask = /^task:(\w+)(?::(\d{1,14}))?$/

const verbs = new Map<string, Decision['status']>([
  ...['approve', '同意', '通过', '批准'].map((verb) => [verb, 'approved'] as const),
  ...['reject', '驳回', '拒绝'].map((verb) => [verb, 'rejected'] as const),
])
/** A verb, a task's number or id, and perhaps an opinion. */
const command = /^([a-zａ-ｚ]+(?=[\s:：])|\p{sc=Han}{2})[\s:：]*([^\s,，。]{1,200})([\s,，。]*)(.*)$/isu
/** A number with the punctuation of a sentence around it, and the start of an opinion after a full-width mark. */
const punctuated = /^[#＃]?(.+?)(?:[：；！、](?!\d)(.*)|[:;!.]*)$/s

const tasksCalled = query((orm, dialect) =>
  orm
    .select({ id: tasks.id, status: tasks.status, roomId: tasks.roomId })
    .from(tasks)
    .where(
      and(
        or(eq(tasks.id, param('id')), dialect.among(tasks.number, 'numbers')),
        dialect.among(tasks.roomId, 'roomIds'),
      ),
    ),
)

/** An app reaches only the tasks of the rooms that are mirrored to it. */
function findTasks({ db }: Context, app: ListeningApp, id: string, numbers: string[] = []): Promise<Candidate[]> {
  return tasksCalled(db, { id, numbers: JSON.stringify(numbers), roomIds: JSON.stringify([...app.roomIds]) })
}

export function decisionButtons({ task, editedAt }: Message, language: Language): DecisionButtons {
  const { id, number } = task as Task
  const exact = editedAt ? `task:${id}:${Date.parse(editedAt)}` : `task:${id}`
  const say = sayIn(language)
  const button = (status: Decision['status'], label: string): DecisionButtons['buttons'][number] => ({
    status,
    label,
    command: `${label.toLowerCase()} ${exact}`,
  })
  return {
    taskId: id,
    editedAt,
    buttons: [button('approved', say('approve')), button('rejected', say('reject'))],
    opinionLabel: say('opinion'),
    opinionHint: say('opinionHint', { task: editedAt || /[\s,，。]/.test(number) ? exact : number }),
  }
}

/** Settles a task as the web client does, for the user that the sender is linked to. */
async function decide(context: Context, app: ListeningApp, found: Candidate[], decision: Decision): Promise<Toast> {
  const { language } = app.target
  const { senderId, status, editedAt } = decision
  const opinion = cut(decision.opinion.trim(), maxOpinionLength)
  try {
    const { userId } = await findIdentity(context.db, { app: app.key, platformId: senderId })
    const actor = await linkedActor(context, userId)
    const joined = found.length > 1 ? await context.rooms.joinedBy(context.db, actor.id) : []
    const pending = found.filter((task) => task.status === 'pending' && joined.some(({ id }) => id === task.roomId))
    if (pending.length > 1) throw new AppError('task_number_ambiguous')
    const chosen = pending[0] ?? found[0]
    if (!chosen) throw new AppError('no_such_task')
    const task = await context.tasks.settle(actor, chosen.id, { status, opinion, editedAt })
    return { ok: true, text: sayIn(language)(status, { task: `${task.type} ${task.number}` }) }
  } catch (error) {
    if (!isRefusal(error)) throw error
    return { ok: false, text: explain(error, language) }
  }
}

export async function pressButton(context: Context, app: ListeningApp, event: InboundDecision): Promise<Toast> {
  return decide(context, app, await findTasks(context, app, event.taskId), event)
}

/** What a text such as `reject PO-7 too dear` asks for. Undefined where it names no task, and is just a message. */
export async function readDecision(
  context: Context,
  app: ListeningApp,
  senderId: string,
  text: string,
): Promise<(() => Promise<Toast>) | undefined> {
  const [, verb = '', typed = '', gap = '', opinion = ''] = command.exec(text) ?? []
  const status = verbs.get(foldCase(verb))
  // A question settles nothing, though the reason for a rejection may be one.
  const asks = /[?？吗]$/.test(text) && (status === 'approved' || /^[?？吗\s]*$/.test(opinion))
  if (!status || asks) return undefined
  const read = async (number: string, opinion: string): ReturnType<typeof readDecision> => {
    const folded = foldCase(number)
    const [, id, editedMs] = exactTask.exec(folded) ?? []
    const found = await findTasks(context, app, id ?? folded, id ? [] : [number, folded, folded.toUpperCase()])
    const decision = { senderId, status, opinion, editedAt: editedMs && isoTime(Number(editedMs)) }
    return id || found.length > 0 ? () => decide(context, app, found, decision) : undefined
  }
  const [, bare = '', start = ''] = punctuated.exec(typed) ?? []
  return (await read(typed, opinion)) ?? read(bare, start + (start ? gap : '') + opinion)
}
