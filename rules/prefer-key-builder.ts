import { assemblyOf } from '../src/families/assembly.js';
import { familiesOf } from '../src/families/families.js';
import type { Family, Spelling, Use } from '../src/families/model.js';
import { concatenationAt, functionAt, reportable } from '../src/families/source.js';
import { distinctBy } from '../src/keys/collections.js';
import { contains, holesOf, placeId, samePlace, show, type Place } from '../src/keys/pattern.js';
import { treeMatcher } from '../src/project/paths.js';
import type { Project } from '../src/project/project.js';
import type { Finding, Rule } from './rule.js';
import { quote, whereIs } from './shared/evidence.js';
import { oncePerPlace } from './shared/once.js';

type MessageId = 'repeated' | 'outside';

/** Lua and a SCAN pattern cannot call a builder. */
const couldUseBuilder = ({ command, key }: Use): boolean =>
  command.luaLine === undefined && !holesOf(key.pattern).some(({ origin }) => origin === 'scan');

interface Assembly {
  readonly spelling: Spelling;
  readonly place: Place;
  /** The function that holds it, unless that also sends the key. */
  readonly builder?: Place;
}

const rankOf = ({ builder, spelling }: Assembly): number => (builder ? 0 : 2) + (spelling.tagged ? 0 : 1);

/** The places that put a family's keys together, the one to keep first. The branches of a builder count as one. */
function assembliesOf(project: Project, { spellings }: Family): Assembly[] {
  const assemblies = spellings.flatMap((spelling) =>
    spelling.uses.filter(couldUseBuilder).flatMap(({ command, key }) => {
      const place = assemblyOf(project, key.pattern);
      if (!place) return [];
      const around = functionAt(project, place);
      return [{ spelling, place, builder: contains(around, command.place) ? undefined : around }];
    }),
  );
  return distinctBy(assemblies, ({ builder, place }) => placeId(builder ?? place)).sort(
    (a, b) => rankOf(a) - rankOf(b),
  );
}

export const preferKeyBuilder: Rule<MessageId> = {
  name: 'prefer-key-builder',
  description: 'Require that each family of keys is put together in one place',
  preset: 'strict',
  severity: 'error',
  messages: {
    repeated:
      '{{key}} is also put together at {{where}}. A change of its hash tag that misses one place parts readers from writers, so build it in one function.',
    outside: '{{key}} is put together outside the `keyBuilders` files. Build it in {{globs}} and call that.',
  },
  check(analysis) {
    const { project } = analysis;
    const { keyBuilders } = project.configuration;
    const isBuilderFile = treeMatcher(keyBuilders);
    const globs = keyBuilders.map(quote).join(' or ');
    const findings = familiesOf(analysis).all.flatMap((family) => {
      const assemblies = assembliesOf(project, family);
      const isAllowed = ({ file }: Place): boolean =>
        keyBuilders.length === 0 || isBuilderFile(project.relativePath(file));
      const home = assemblies.find(({ place }) => isAllowed(place))?.place;
      return assemblies.flatMap(({ place, spelling }): Finding<MessageId>[] => {
        const key = quote(show(spelling.pattern));
        if (!home || !isAllowed(place))
          return [{ place: reportable(place, spelling), messageId: 'outside', data: { key, globs } }];
        // A fixed key is written, not put together.
        return samePlace(place, home) || !concatenationAt(project, place)
          ? []
          : [{ place, messageId: 'repeated', data: { key, where: whereIs(project, home) } }];
      });
    });
    return oncePerPlace(findings);
  },
};
