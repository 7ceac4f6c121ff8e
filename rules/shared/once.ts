import { distinctBy } from '../../src/keys/collections.js';
import { placeId } from '../../src/keys/pattern.js';
import type { Finding } from '../rule.js';

/** One finding for each place, however many keys are written there. */
export const oncePerPlace = <MessageId extends string>(
  findings: readonly Finding<MessageId>[],
): Finding<MessageId>[] => distinctBy(findings, ({ place }) => placeId(place));
