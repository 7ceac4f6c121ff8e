// The methods by which a client opens a batch.
import { ownValue } from '../keys/collections.js';
import { takesWireArguments, type Dialect } from './dialects.js';

type Kind = 'transaction' | 'pipeline';

interface Opener {
  kindIn(dialect: Dialect): Kind | undefined;
  /** Much else has a method of this name, so it counts only on a receiver that is known to be a client. */
  readonly isEveryday?: true;
}

const OPENERS: Readonly<Record<string, Opener>> = {
  multi: { kindIn: () => 'transaction' },
  MULTI: { kindIn: () => 'transaction' },
  pipeline: { kindIn: () => 'pipeline' },
  batch: {
    kindIn(dialect) {
      if (takesWireArguments(dialect)) return 'pipeline';
      // Code that has moved on from node-redis 3 keeps the name for `multi`.
      return dialect.library === 'node-redis' ? 'transaction' : undefined;
    },
    isEveryday: true,
  },
};

export const batchOpenedBy = (method: string, dialect: Dialect): Kind | undefined =>
  ownValue(OPENERS, method)?.kindIn(dialect);

export const mayOpenBatch = (method: string): boolean => Object.hasOwn(OPENERS, method);

/** The methods whose name says that they open a batch, whatever their receiver is. */
export const BATCH_OPENERS = Object.keys(OPENERS).filter((method) => !OPENERS[method]?.isEveryday);
