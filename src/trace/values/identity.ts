// Tells which values are the same one, by naming each after what it was made from.
import type { Hole } from '../../keys/pattern.js';
import { conditionOf } from './conditions.js';
import { LIMITS } from '../../limits.js';
import { needsCall, resolve } from './deferred.js';
import { loopsOf } from './iterations.js';
import type { Routine } from '../../syntax/outline.js';
import type { Tracer } from './tracer.js';
import { isCertain, peek, type PathCondition, type Unknown, type Value } from './values.js';

interface Summary {
  readonly id: string;
  readonly holes: readonly Hole[];
  readonly loops: readonly string[];
  readonly isCutShort?: boolean;
}

const NOTHING: readonly never[] = [];

function union<T>(lists: readonly (readonly T[])[], limit = Infinity): readonly T[] {
  const filled = lists.filter(({ length }) => length > 0);
  if (filled.length < 2) return filled[0] ?? NOTHING;
  const members = new Set<T>();
  for (const list of filled)
    for (const member of list) if (members.add(member).size >= limit) return [...members];
  return [...members];
}

const without = <T>(list: readonly T[], others: readonly T[]): readonly T[] =>
  others.length === 0 ? list : list.filter((member) => !others.includes(member));

/** The parts of some arguments that have been worked out. For an opaque call, the rest is not worth the work. */
function atHand(args: readonly Value[]): Value[] {
  const parts: Value[] = [];
  for (const argument of args) {
    const found = [argument];
    for (const deferred of found) {
      const value = peek(deferred);
      if (value.kind === 'dictionary' && !value.builtBy)
        for (const entry of value.entries) found.push(entry.value);
      if (value.kind === 'list')
        for (const entry of value.items) if (isCertain(entry)) found.push(entry.value);
      if (found.length > LIMITS.sourcesOfValue) break;
    }
    for (const deferred of found) {
      const { kind } = peek(deferred);
      if (kind === 'dictionary' || kind === 'list') continue;
      if (!needsCall(deferred) || (deferred === argument && kind !== 'choice')) parts.push(deferred);
    }
  }
  return parts;
}

/** Gives equal values equal names, and turns unknown values into the holes that keys are made of. */
export class Identities {
  private readonly names = new Map<string, string>();
  private readonly summaries = new Map<Value, Summary>();
  private readonly suppliers = new Map<string, readonly Routine[]>();
  /** The results of calls that stay out of sight whatever their arguments are, with what was called. */
  private readonly callees = new Map<string, readonly Hole[]>();
  private serial = 0;
  /** The step at which the outermost summary that is being made stops working values out. */
  private deadline: number | undefined;

  constructor(private readonly tracer: Tracer) {}

  of(value: Value): string {
    return this.summarise(value).id;
  }

  holesIn(value: Value): readonly Hole[] {
    return this.summarise(value).holes;
  }

  loopsOf(value: Value): readonly string[] {
    return this.summarise(value).loops;
  }

  holeOf(value: Unknown): Hole {
    if (value.hole) return value.hole;
    if (value.revises) return (value.hole = this.revisionOf(this.holeOf(value.revises), value.loops));
    const { origin, label, offset, reason, settledLoops = NOTHING } = value;
    // What an input refers back to while it is summarised, if it does.
    value.hole = { id: this.fresh(), origin, label, from: NOTHING, loops: NOTHING };
    const owner = value.owner && this.holeOf(value.owner);
    const { from = NOTHING } = value;
    const inputs = this.combine(value.via, value.isFresh ? atHand(from) : from);
    const id = value.isFresh ? value.hole.id : this.intern(`${owner?.id ?? ''}.${inputs.id}`);
    const inherited = without(inputs.loops, settledLoops);
    const loops = union([value.loops ?? NOTHING, owner?.loops ?? NOTHING, inherited]);
    const via = value.from && !owner ? value.via : undefined;
    if (value.parameterOf) this.suppliers.set(id, value.parameterOf);
    if (value.callee) this.callees.set(id, this.holesIn(value.callee));
    value.hole = {
      id,
      origin,
      label,
      owner,
      via,
      from: inputs.holes,
      offset,
      loops,
      reason,
      isOptional: value.isOptional,
      revises: owner?.revises && {
        id: this.intern(`${owner.revises.id}.${inputs.id}`),
        loops: [...owner.revises.loops, ...inherited],
      },
      isCutShort: inputs.isCutShort ?? owner?.isCutShort,
    };
    return value.hole;
  }

  /** `loops` are those in each iteration of which it may be changed again. */
  private revisionOf(earlier: Hole, loops: readonly string[] = NOTHING): Hole {
    const [id, suppliers] = [this.fresh(), this.suppliers.get(earlier.id)];
    if (suppliers) this.suppliers.set(id, suppliers);
    return { ...earlier, id, revises: earlier.revises ?? earlier, loops: [...earlier.loops, ...loops] };
  }

  /** The functions whose callers could say more about these holes, those of the first hole first. */
  suppliersOf(holes: Iterable<Hole>, about: 'spelling' | 'identity' = 'spelling'): Routine[] {
    const [seen, routines] = [new Set<Hole>(), new Set<Routine>()];
    const pending = [...holes].reverse();
    for (let hole = pending.pop(); hole; hole = pending.pop()) {
      if (seen.has(hole)) continue;
      seen.add(hole);
      for (const routine of this.suppliers.get(hole.id) ?? NOTHING) routines.add(routine);
      const callee = hole.origin === 'reply' ? NOTHING : this.callees.get(hole.id);
      pending.push(...((about === 'spelling' ? callee : undefined) ?? hole.from).toReversed());
      if (hole.owner) pending.push(hole.owner);
    }
    return [...routines];
  }

  private fresh(): string {
    return `#${++this.serial}`;
  }

  private intern(description: string): string {
    const name = this.names.get(description) ?? this.fresh();
    this.names.set(description, name);
    return name;
  }

  private combine(
    tag: string,
    values: readonly Value[],
    pathConditions: readonly PathCondition[] = NOTHING,
  ): Summary {
    if (values.length === 0) return { id: tag, holes: NOTHING, loops: NOTHING };
    const parts = this.summariseAll(values);
    // A list as a whole does not change in the loop that filled it.
    const filledIn = pathConditions.length > 0 ? pathConditions.flatMap(loopsOf) : NOTHING;
    return {
      id: this.intern(`${tag}(${parts.map(({ id }) => id).join()})`),
      holes: union(
        parts.map(({ holes }) => holes),
        LIMITS.sourcesOfValue,
      ),
      loops: without(union(parts.map(({ loops }) => loops)), filledIn),
      isCutShort: parts.some(({ isCutShort }) => isCutShort) || undefined,
    };
  }

  /** A report may be made from half of a project, which is not worth working out for the sake of its name. */
  private summariseAll(values: readonly Value[]): Summary[] {
    const outer = this.deadline;
    const deadline = (this.deadline ??= this.tracer.steps + LIMITS.stepsOfIdentity);
    try {
      return values.map((deferred) => {
        const value = peek(deferred);
        if (value.kind !== 'lazy' || this.tracer.steps <= deadline) return this.summarise(value);
        return { id: this.fresh(), holes: NOTHING, loops: loopsOf(value.context), isCutShort: true };
      });
    } finally {
      this.deadline = outer;
    }
  }

  private summarise(deferred: Value): Summary {
    const value = resolve(this.tracer, deferred);
    if (value.kind === 'constant')
      return { id: this.intern(`=${value.value}`), holes: NOTHING, loops: NOTHING };
    const cached = this.summaries.get(value);
    if (cached) return cached;
    const opaque = { id: this.fresh(), holes: NOTHING, loops: NOTHING };
    this.summaries.set(value, opaque);
    this.tracer.enter();
    const summary = this.tracer.leave(this.describe(value) ?? opaque);
    this.summaries.set(value, summary);
    return summary;
  }

  private describe(value: Value): Summary | undefined {
    switch (value.kind) {
      case 'unknown': {
        const hole = this.holeOf(value);
        return { id: hole.id, holes: [hole], loops: hole.loops, isCutShort: hole.isCutShort };
      }
      case 'text': {
        const parts = value.parts.map((part) => part.value);
        return parts[0] && parts.length === 1 ? this.summarise(parts[0]) : this.combine('text', parts);
      }
      case 'choice': {
        const truth = conditionOf(this.tracer, value.test);
        if (typeof truth === 'boolean') return this.summarise(truth ? value.yes : value.no);
        return this.combine('choice', [value.test, value.yes, value.no]);
      }
      case 'list':
        return this.combine(
          'list',
          value.items.map((entry) => entry.value),
          value.items,
        );
      case 'dictionary': {
        if (value.entries.length > LIMITS.comparedProperties && !value.builtBy) return undefined;
        if (value.builtBy) return value.rest && this.summarise(value.rest);
        const keys = value.entries.map(({ key }) => (typeof key === 'string' ? key : '')).join();
        return this.combine(
          `{${keys}}`,
          value.entries.map((entry) => entry.value),
          value.entries,
        );
      }
      case 'native':
        return value.regex && this.combine(`/${value.regex.pattern}/${value.regex.flags}`, NOTHING);
      case 'closure':
        return this.combine(`${value.scope.module.file}:${value.node.start}`, NOTHING);
      default:
        return undefined;
    }
  }
}
