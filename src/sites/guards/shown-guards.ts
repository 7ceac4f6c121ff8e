// The settings that a project itself shows to be cluster guards. Each test that picks a cluster client or puts braces
// round a key is evaluated with every setting that it reads switched on and off, to see which of them decide it.
import { namesAddress } from '../../guesses/guards.js';
import { isTestFile } from '../../index/callers.js';
import { withPrefilter, type Project, type TextTest } from '../../project/project.js';
import type { SourceModule } from '../../syntax/loader.js';
import { isBundle, IMPORTS_CLIENT } from '../discovery/receiver-evidence.js';
import { bracePicksIn } from './brace-forks.js';
import { clientPicksIn, workerForksIn } from './cluster-forks.js';
import type { Decision, Fork } from './forks.js';
import { COMPARED_WITH, isMemberSetting, nameOfSetting } from './settings.js';
import { storedQuery } from '../../project/queries.js';

/** What a setting is seen to do when it is on, the strongest evidence first. */
export const EFFECTS = {
  'picks a cluster client': { basis: 'client', holds: true },
  'picks a standalone client': { basis: 'client', holds: false },
  'puts braces round a key': { basis: 'braces', holds: true },
  'leaves the braces off a key': { basis: 'braces', holds: false },
  'starts worker processes': { basis: 'workers', holds: true },
} as const;

export type Effect = keyof typeof EFFECTS;

export type ShownGuards = Readonly<Record<string, Effect>>;

/** Evaluates a fork's test, with one setting given a truth. Tells its outcome, if that is settled, and what it read. */
export type Probe = (
  module: SourceModule,
  fork: Fork,
  forced?: readonly [setting: string, truth: boolean],
) => { readonly outcome: boolean | undefined; readonly settings: readonly string[] };

/** Each setting without which a test cannot have its outcome on a cluster, with the truth that it needs. */
function deciders(probe: Probe, module: SourceModule, decision: Decision): [string, boolean][] {
  const { settings } = probe(module, decision);
  // A variable that holds one mode among several is not on or off.
  const modes = settings.filter((setting) => setting.includes(COMPARED_WITH));
  return (modes.length > 0 ? modes : settings).flatMap((setting) => {
    const [sliceOn, sliceOff] = [false, true].map(
      (truth) => probe(module, decision, [setting, truth]).outcome === !decision.onCluster,
    );
    return sliceOn === sliceOff ? [] : [[setting, sliceOn === true]];
  });
}

interface Search {
  readonly name: string;
  readonly files: TextTest;
  effectsIn(module: SourceModule, probe: Probe): (readonly [string, Effect])[];
}

/** An opening brace that ends a string, or a whole tag in text without spaces. */
const MAY_WRITE_TAG =
  /['"`:]\{(?:['"`]\s*[+,/]|[\w:.-]+\}[\w:.-]*(?:['"`]|\$\{))|[`:}\w-]\{\$\{[^`\n]{1,120}?\}[\w:.-]*\}/;

const SEARCHES: readonly Search[] = [
  {
    name: 'client',
    files: IMPORTS_CLIENT,
    effectsIn: (module, probe) =>
      clientPicksIn(module)
        .flatMap((decision) => deciders(probe, module, decision))
        // That one standalone client is built from `REDIS_URL` or `options.tls` says little about their other uses.
        .filter(([setting, isOn]) => isOn || !(isMemberSetting(setting) || namesAddress(setting)))
        .map(([setting, isOn]) => [setting, isOn ? 'picks a cluster client' : 'picks a standalone client']),
  },
  {
    name: 'braces',
    files: withPrefilter(MAY_WRITE_TAG, ['{${', "'{", '"{', '`{', ':{']),
    effectsIn: (module, probe) =>
      bracePicksIn(module)
        .flatMap((decision) => deciders(probe, module, decision))
        // An option such as `useHashTags` is for callers to set, and its default is a witness.
        .filter(([setting]) => !isMemberSetting(setting))
        .map(([setting, isOn]) => [
          setting,
          isOn ? 'puts braces round a key' : 'leaves the braces off a key',
        ]),
  },
  {
    name: 'workers',
    files: withPrefilter(/(?:from|\()\s*['"](?:node:)?cluster['"]/, ["cluster'", 'cluster"']),
    effectsIn: (module, probe) =>
      workerForksIn(module)
        .flatMap((fork) => probe(module, fork).settings)
        .map((setting) => [setting, 'starts worker processes']),
  },
];

/** A setting that is seen to work both ways shows nothing. */
function withoutConflicts(effects: readonly (readonly [string, Effect])[]): ShownGuards {
  return Object.fromEntries(
    effects.filter(([setting, own]) =>
      effects.every(([other, effect]) => other !== setting || effect === own),
    ),
  );
}

function shownIn(project: Project, search: Search, file: string, probe: Probe): ShownGuards {
  const isSkipped = isTestFile(project, file) || isBundle(project.readText(file) ?? '');
  const module = isSkipped ? undefined : project.load(file);
  return !module || 'problem' in module ? {} : withoutConflicts(search.effectsIn(module, probe));
}

/** Makes the query for a project's guards, given a way to evaluate their tests. */
export function guardsShownBy(probeIn: (project: Project) => Probe): (project: Project) => ShownGuards {
  const finders = SEARCHES.map((search) => {
    const inFile = storedQuery(`shown by ${search.name}`, (project, file: string) =>
      shownIn(project, search, file, probeIn(project)),
    );
    return (project: Project) =>
      project.filesMatching(search.files).flatMap((file) => Object.entries(inFile(project, file)));
  });
  return storedQuery('shown guards', (project) =>
    Object.fromEntries(
      finders
        .map((find) => withoutConflicts(find(project)))
        .reverse()
        .flatMap(Object.entries<Effect>),
    ),
  );
}

/** The names under which the settings of some guards are read. */
export const namesOfGuards = (shown: ShownGuards): string[] => Object.keys(shown).map(nameOfSetting);
