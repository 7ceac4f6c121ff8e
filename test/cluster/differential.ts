// Compares the verdict on a generated program with what a cluster does to it.
import type { Witness } from '../../src/keys/witness.js';
import type { Site } from '../../src/sites/model.js';
import { LUA_HEADER } from '../generated/operations.js';
import { PARAMETERS } from '../generated/program.js';
import { mapSources } from '../generated/sources.js';
import { sitesOf, statusOf } from '../generated/verdict.js';
import type { Files } from '../support/folder.js';
import { connectToNode } from './connect.js';
import { isRefused, loadProject } from './execute.js';

const node = connectToNode();

type Ids = Record<'userId' | 'orderId' | 'order.id' | 'order.customerId', string>;

/** Two sets, since two keys share a slot by chance once in 16,384 times. */
const ID_SETS: Ids[] = [
  { userId: 'Ann', orderId: '1007', 'order.id': 'o:é', 'order.customerId': 'C 9' },
  { userId: '3', orderId: 'B-52', 'order.id': 'x', 'order.customerId': 'bo@example.com' },
];

/** A function that throws at those of each three calls whose bit is set. */
function failingAt(bits: number): () => void {
  let calls = 0;
  return () => {
    if (bits & (1 << (calls++ % 3))) throw new Error('failed');
  };
}

/** Every combination of the conditions that the code reads. */
function inputsFor(code: string, ids: Ids): unknown[][] {
  const tried = <T>(use: RegExp, values: T[]) => (use.test(code) ? values : values.slice(0, 1));
  const choices = {
    isAdmin: tried(/isAdmin(?![,:] ?(plan|boolean))/, [true, false]),
    plan: tried(/plan [!=]|\(plan\)/, ['free', 'team', 'pro']),
    itemIds: tried(/itemIds\.length [<>]=? 1/, [['i1', 'I2', 'i3'], ['i1']]),
    isPaid: tried(/isPaid/, [true, false]),
    giftFor: tried(/giftFor/, ['Gil', undefined]),
    failures: tried(/order\.check/, [0, 1, 2, 3, 4, 5, 6, 7]),
  };
  const combinations = Object.entries(choices).reduce<any[]>(
    (partial, [name, values]) =>
      partial.flatMap((chosen) => values.map((value) => ({ ...chosen, [name]: value }))),
    [ids],
  );
  return combinations.map(({ isPaid, giftFor, failures, ...values }) => {
    values.order = {
      id: ids['order.id'],
      customerId: ids['order.customerId'],
      isPaid,
      giftFor,
      check: failingAt(failures),
    };
    return PARAMETERS.map((name) => values[name]);
  });
}

/**
 * A pipeline, and a script's undeclared key, need only one node, so they pass by luck one time in three.
 * As a transaction, and under a shebang, the server compares the slots themselves.
 */
const strictAboutSlots = (files: Files): Files =>
  mapSources(files, (code) =>
    code
      .replaceAll('.pipeline(', '.multi(')
      .replaceAll('.execAsPipeline(', '.exec(')
      .replaceAll(LUA_HEADER, '#!lua\\n'),
  );

const witnessOf = (sites: readonly Site[]): Witness | undefined =>
  sites.flatMap(({ verdict }) =>
    verdict.status === 'fails' && 'witness' in verdict.fault ? verdict.fault.witness : [],
  )[0];

export interface Outcome {
  sites: readonly Site[];
  /** Whether the witness named only parameters, and so was run as it stands. */
  ranWitness?: boolean;
  disagreement?: string;
}

export async function compare(files: Files): Promise<Outcome> {
  const sites = sitesOf(files);
  const status = statusOf(sites);
  const { run } = await loadProject(strictAboutSlots(files));
  const failsWith = async (ids: Ids) => {
    const inputs = inputsFor(files['main.ts'] as string, ids);
    return (await Promise.all(inputs.map((input) => isRefused(() => run(...input))))).includes(true);
  };
  const fails = (await failsWith(ID_SETS[0])) || (await failsWith(ID_SETS[1]));
  if (status === 'proved' && fails) return { sites, disagreement: 'proved, but it fails' };
  if (status !== 'fails') return { sites };
  if (!fails) return { sites, disagreement: 'reported, but it never fails' };

  const witness = witnessOf(sites);
  if (!witness) return { sites, disagreement: 'reported without a witness' };
  const slots = await Promise.all(witness.keys.map((key) => node.cluster('KEYSLOT', key)));
  if (slots[0] === slots[1] || `${slots}` !== `${witness.slots}`)
    return { sites, disagreement: 'reported with the wrong slots' };
  if (!witness.values.every(({ hole }) => hole.label in ID_SETS[0])) return { sites };
  const ids = {
    ...ID_SETS[0],
    ...Object.fromEntries(witness.values.map(({ hole, value }) => [hole.label, value])),
  };
  return {
    sites,
    ranWitness: true,
    disagreement: (await failsWith(ids)) ? undefined : 'reported with a witness that does not fail',
  };
}
