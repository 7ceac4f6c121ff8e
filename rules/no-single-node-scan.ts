import type { Site } from '../src/sites/model.js';
import type { Rule } from './rule.js';
import { faultsOf } from './shared/faults.js';

const primariesOf = ({ client }: Site): string =>
  client?.library === 'node-redis'
    ? '`await cluster.nodeClient(node)` for each of `cluster.masters`'
    : "each of `cluster.nodes('master')`";

export const noSingleNodeScan: Rule<'oneNode' | 'missingMethod'> = {
  name: 'no-single-node-scan',
  description: 'Disallow KEYS, SCAN, DBSIZE or FLUSH that reaches one node only',
  preset: 'recommended',
  severity: 'error',
  messages: {
    oneNode:
      '{{operation}} reaches one node of a cluster and misses the keys of all others, with no error; a hash tag in a pattern does not route it. Run it on {{primaries}}.',
    missingMethod:
      '{{operation}} does not exist on this library’s cluster client, and a standalone client sees one node only. Run it on {{primaries}}.',
  },
  check: (analysis) =>
    faultsOf(analysis, 'one-node').map(({ site, fault }) => ({
      place: site.reportAt,
      messageId: fault.isMissingMethod ? 'missingMethod' : 'oneNode',
      data: { operation: site.operation, primaries: primariesOf(site) },
    })),
};
