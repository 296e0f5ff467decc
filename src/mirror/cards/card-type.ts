import type { Color } from '../../chat-platforms/color.js'
import type { Language } from '../../protocol/destinations.js'
import type { EventOf, RoomEvent } from '../../protocol/events.js'
import type { Call } from '../../protocol/hooks.js'
import type { Button, Inline } from '../../protocol/rich/tree.js'
import type { Shape, Values } from '../template/values.js'

export type Wording = Record<Language, string>

/** What a card type needs in order to be drawn. */
export interface Layout<S extends Shape = Shape> {
  /** Its templates are `templates/PLATFORM/NAME.json`. */
  name: string
  /** The type whose packaged templates it shares. */
  like?: string
  /** The default title, with placeholders. */
  title: Wording
  /** The values that its title and templates may use, beside `room`. */
  shape: S
}

export interface Card<S extends Shape = Shape> {
  values: Values<S>
  /** Lark's header. DingTalk and digests have no colours, and show a coloured mark instead. */
  color?: Color
  /** Where the card and its button lead. By default to the event's message, where messages have a public URL. */
  url?: string | null
  /** What the chat list and notifications show, in place of the title. */
  summary?: string | null
  /** A post's own buttons, which come before that one. */
  buttons?: Button[]
  /** Its values have been cut already. */
  shortened?: boolean
}

export interface EventCard<S extends Shape = Shape> extends Card<S> {
  /** The event in a digest. */
  line: string
  /** The link of that line. By default `url`. */
  link?: { url?: string | null; label?: string | null }
}

export interface CardContext {
  /** Picks the destination's language. */
  say(wording: Wording): string
  /** A link card's or a post's image as the platform can show it: uploaded, or by a public URL. */
  image(path: string): { key?: string; url?: string }
  /** The key of a message's file, if it is a picture that has been uploaded. */
  fileKey(fileId: string): string | undefined
  /** Whom a mention in the text calls on this card, if anyone. */
  call(mention: Extract<Inline, { type: 'mention' }>): Call | undefined
  /** The platform refused the card once, so it goes without colours in its text. */
  bare?: boolean
}

interface Definition<S extends Shape, E> extends Layout<S> {
  /** Whether this type is for the event. Without it, it takes every event of its `on`. */
  picks?(event: E): boolean
  /** Keeps it out of digests while the pace allows. */
  alone?: boolean
  /** It also goes to the Lark users whom the message's task names. */
  personal?: boolean
  describe(event: E, context: CardContext): EventCard<S>
}

export interface CardType extends Definition<Shape, RoomEvent> {
  on: RoomEvent['type']
}

/** Declares a card type, and checks `describe` against `shape` at compile time. */
export function defineCard<const S extends Shape, T extends RoomEvent['type']>(
  type: Definition<S, EventOf<T>> & { on: T },
): CardType {
  return type as unknown as CardType
}
