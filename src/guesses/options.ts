// What an object of options is for, going by its other properties and by the names around it.

export interface Surroundings {
  readonly siblings: readonly string[];
  readonly titles: readonly string[];
}

const CLIENT_OPTION = /^(host|port|url|nodes|rootNodes|password|redisOptions)$/;
/** A store or a rate limiter that is given a client has a `keyPrefix` of its own. */
const TAKES_CLIENT = /^(redis|(store|redis)?client)$/i;

export const isNamedLikePrefixOption = (name: string): boolean =>
  /^\w*(prefix|namespace|hashtag)$/i.test(name);

export const areQueueModuleOptions = ({ titles }: Surroundings): boolean => titles.includes('BullModule');

/** Whether they go to a module of an injector, which builds its client from them. */
export const areModuleOptions = ({ titles }: Surroundings): boolean =>
  titles.some((title) => title.endsWith('Module'));

export function areClientOptions({ siblings, titles }: Surroundings): boolean {
  if (
    siblings.some((name) => TAKES_CLIENT.test(name)) ||
    titles.some((title) => /bull|queue(?!s)/i.test(title))
  )
    return false;
  return (
    siblings.some((name) => CLIENT_OPTION.test(name)) ||
    titles.some((title) => /redis|valkey|cluster/i.test(title))
  );
}

/** What caches call the option that gives an expiry. */
export const namesTimeToLive = (name: string): boolean => /^(ttl|TTL|expires?(In)?)$/.test(name);
