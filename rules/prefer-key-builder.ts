import { distinctBy } from '../src/keys/collections.js';
import { familiesOf } from '../src/families/families.js';
import type { Family } from '../src/families/model.js';
import { assemblyOf, hasWords } from '../src/families/shape.js';
import { holesOf, placeId, show, type Place } from '../src/keys/pattern.js';
import { treeMatcher } from '../src/project/paths.js';
import type { Finding, Rule } from './rule.js';
import { quote, whereIs } from './shared/evidence.js';
import { oncePerPlace } from './shared/once.js';

type MessageId = 'repeated' | 'outside';

/** The places that put a family's keys together, the most used first. Lua and SCAN cannot call a builder. */
function assembliesOf({ shape, spellings }: Family): { place: Place; key: string }[] {
  const assemblies = (hasWords(shape) ? spellings : []).flatMap(({ uses }) =>
    uses.flatMap(({ command, key: { pattern } }) => {
      const place = assemblyOf(pattern);
      const isExempt =
        command.luaLine !== undefined || holesOf(pattern).some(({ origin }) => origin === 'scan');
      return place && !isExempt ? [{ place, pattern }] : [];
    }),
  );
  return distinctBy(assemblies, ({ place }) => placeId(place)).map(({ place, pattern }) => ({
    place,
    key: quote(show(pattern)),
  }));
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
      const assemblies = assembliesOf(family);
      const isAllowed = ({ file }: Place): boolean =>
        keyBuilders.length === 0 || isBuilderFile(project.relativePath(file));
      const home = assemblies.find(({ place }) => isAllowed(place))?.place;
      return assemblies.flatMap(({ place, key }): Finding<MessageId>[] => {
        if (!home || !isAllowed(place)) return [{ place, messageId: 'outside', data: { key, globs } }];
        return place === home
          ? []
          : [{ place, messageId: 'repeated', data: { key, where: whereIs(project, home) } }];
      });
    });
    return oncePerPlace(findings);
  },
};
