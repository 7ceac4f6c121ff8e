// Remembers which command each reply answers.
import type { Place } from '../../keys/pattern.js';
import { Annotation, type Item, type Unknown } from '../../trace/index.js';

export interface Sent {
  readonly command: string;
  readonly place: Place;
  readonly args: readonly Item[];
}

const answered = new Annotation<Sent>();
const answeredInOrder = new Annotation<readonly Sent[]>();

export function noteReply(reply: Unknown, sent: Sent): void {
  answered.set(reply, sent);
}

export function noteReplies(replies: Unknown, sent: readonly Sent[]): void {
  answeredInOrder.set(replies, sent);
}

const elementOf = ({ owner, via }: Unknown): Sent | undefined =>
  owner && answeredInOrder.get(owner)?.[Number(via)];

/** In the replies to a batch, ioredis pairs each with an error. */
export const sentFor = (value: Unknown): Sent | undefined =>
  answered.get(value) ??
  elementOf(value) ??
  (value.via === '1' && value.owner ? elementOf(value.owner) : undefined);
