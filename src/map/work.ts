// The findings of a lint run, gathered by cause.
import { messageOf, runRule } from '../../rules/run.js';
import { addTo } from '../keys/collections.js';
import { placeId, type Place } from '../keys/pattern.js';
import type { Site } from '../sites/model.js';
import { remedyOf } from '../sites/remedies.js';
import { blame, type Crossing } from './causes.js';
import type { Fix, MappedFinding, Task } from './model.js';
import { byLocation, inOrder, locate, type Scope } from './scope.js';
import { counted } from './words.js';

/** The rules whose findings are not blamed on a builder: the fix, and the cause for one finding and for many. */
const BY_RULE: Readonly<Record<string, readonly [Fix, string, string]>> = {
  'require-queue-hash-tag': ['tag', 'queue has no hash tag', 'queues have no hash tag'],
  'no-undeclared-script-keys': ['declare', 'script strays from its KEYS', 'scripts stray from their KEYS'],
  'no-single-node-scan': ['every-node', 'scan reaches one node only', 'scans reach one node only'],
  'no-unsupported-command': ['replace', 'call is refused by a cluster', 'calls are refused by a cluster'],
  'no-global-hash-tag': ['respell', 'constant tag crowds one slot', 'constant tags each crowd one slot'],
  'no-low-cardinality-hash-tag': ['respell', 'tag has too few values', 'tags have too few values'],
  'no-malformed-hash-tag': ['respell', 'hash tag is malformed', 'hash tags are malformed'],
  'consistent-hash-tag': ['tag', 'key lacks the tag of its family', 'keys lack the tag of their family'],
};

interface Found {
  readonly place: Place;
  readonly finding: MappedFinding;
}

function findingsOf(scope: Scope): Found[] {
  return scope.settings
    .filter(({ severity }) => severity !== 'off')
    .flatMap(({ rule, options }) =>
      [...runRule(scope.analysis, rule, options).values()]
        .flat()
        .filter(({ place }) => scope.files.has(place.file))
        .map((finding) => ({
          place: finding.place,
          finding: { ...locate(scope, finding.place), rule: rule.name, message: messageOf(rule, finding) },
        })),
    );
}

/** By the place of its finding, each site whose keys cross. */
function crossingsOf(sites: readonly Site[]): Map<string, Crossing> {
  const crossings = new Map<string, Crossing>();
  for (const site of sites) {
    const fault = site.verdict.status === 'fails' ? site.verdict.fault : undefined;
    if (fault?.kind !== 'crosses' && fault?.kind !== 'watch') continue;
    const { witness } = fault;
    crossings.set(placeId(site.reportAt), { site, witness, remedy: remedyOf(site, witness) });
  }
  return crossings;
}

function builderTasks(scope: Scope, found: readonly (Found & Crossing)[]): Task[] {
  return blame(scope.analysis.project, found).map(({ suspects, crossings }) => {
    const names = [...new Set(suspects.map(({ name }) => `\`${name}\``))];
    const [kind = 'site', ...others] = new Set(crossings.map(({ site }) => site.kind));
    const victims = counted(crossings.length, others.length > 0 ? 'site' : kind);
    return {
      cause: `${names.join(' and ')} ${names.length > 1 ? 'make' : 'makes'} ${victims} cross`,
      fix: crossings[0]?.remedy.kind ?? 'review',
      builders: inOrder(suspects.map(({ place }) => locate(scope, place))),
      findings: crossings.map(({ finding }) => finding).sort(byLocation),
    };
  });
}

function ruleTask(rule: string, findings: MappedFinding[]): Task {
  const [fix, one, many] = BY_RULE[rule] ?? ['review', `finding of \`${rule}\``, `findings of \`${rule}\``];
  return {
    cause: counted(findings.length, one, many),
    fix,
    builders: [],
    findings: findings.sort(byLocation),
  };
}

export function workList(scopes: readonly Scope[]): Task[] {
  const byRule = new Map<string, MappedFinding[]>();
  const tasks = scopes.flatMap((scope) => {
    const crossings = crossingsOf(scope.analysis.sites);
    const blamed: (Found & Crossing)[] = [];
    for (const found of findingsOf(scope)) {
      const { rule } = found.finding;
      const crossing = rule.startsWith('no-cross-slot-') && crossings.get(placeId(found.place));
      if (crossing) blamed.push({ ...found, ...crossing });
      else addTo(byRule, rule, found.finding);
    }
    return builderTasks(scope, blamed);
  });
  tasks.push(...Array.from(byRule, ([rule, findings]) => ruleTask(rule, findings)));
  return tasks.sort((a, b) => b.findings.length - a.findings.length);
}
