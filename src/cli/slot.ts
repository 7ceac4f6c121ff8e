import { printable } from '../../rules/run.js';
import { hashTagOf, slotOf } from '../keys/slot.js';
import { parseArguments, UsageError } from './arguments.js';
import { CLEAN, FOUND_ERRORS, paint, type Terminal } from './terminal.js';

export function run(args: readonly string[], terminal: Terminal): number {
  const keys = parseArguments(args, {}).positionals;
  if (keys.length === 0) throw new UsageError("Name at least one key: slot 'user:{42}:cart'.");

  const width = Math.max(...keys.map((key) => printable(key).length));
  const lines = keys.map((key) => {
    const tag = hashTagOf(key);
    const slot = String(slotOf(key)).padEnd(5);
    return `${printable(key).padEnd(width)}  slot ${slot}  ${tag === undefined ? 'no tag' : `tag {${printable(tag)}}`}`;
  });
  const slots = new Set(keys.map(slotOf));
  if (slots.size > 1) {
    lines.push(
      paint(terminal, 'red', `The keys are in ${slots.size} slots: one call over them fails with CROSSSLOT.`),
    );
  } else if (keys.length > 1) {
    lines.push(paint(terminal, 'green', 'The keys share one slot.'));
  }
  terminal.stdout.write(`${lines.join('\n')}\n`);
  return slots.size > 1 ? FOUND_ERRORS : CLEAN;
}
