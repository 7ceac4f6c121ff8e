import { argument, callValue, type Call } from '../calls.js';
import { spreadOf } from '../lists.js';
import { readMember, recordOf, writeMember } from '../members.js';
import { defaultExportOf } from '../modules.js';
import { stringOf } from '../text.js';
import type { Tracer } from '../tracer.js';
import { ABSENT, nativeFunction, type Native, type Value } from '../values.js';
import { assign, inherit } from './globals.js';
import { firstArgument } from './library.js';
import { viewOf } from './maps.js';

/** What compilers put in the code that they emit, known by name so that their bodies need not be run. */
export function compilerHelper(tracer: Tracer, name: string): Native | undefined {
  if (!/^(__|_interop)/.test(name)) return undefined;
  const first = firstArgument(tracer);
  const helpers: Record<string, (call: Call) => Value> = {
    importDefault: (call) => recordOf(tracer, { default: defaultExportOf(tracer, first(call)) }),
    importStar: (call) => {
      const namespace = recordOf(tracer, { default: defaultExportOf(tracer, first(call)) });
      return Object.assign(namespace, { base: first(call) });
    },
    exportStar: (call) => assign(tracer, { ...call, args: [...call.args].reverse() }),
    awaiter: (call) =>
      callValue(tracer, argument(tracer, call, 3), {
        ...call,
        receiver: first(call),
        args: spreadOf(argument(tracer, call, 1)),
        isUrgent: true,
      }),
    decorate: (call) => argument(tracer, call, 1),
    rest: first,
    toCommonJS: first,
    export: (call) => {
      for (const { value } of viewOf(tracer, argument(tracer, call, 1), 'keys').items) {
        writeMember(
          tracer,
          first(call),
          stringOf(tracer, value) ?? '',
          readMember(tracer, argument(tracer, call, 1), value),
          true,
        );
      }
      return ABSENT;
    },
    spreadArray: (call) => tracer.list([...spreadOf(first(call)), ...spreadOf(argument(tracer, call, 1))]),
    assign: (call) => assign(tracer, call),
    extends: (call) => inherit(tracer, call),
    publicField: (call) => {
      if (call.args.length > 2)
        writeMember(tracer, first(call), argument(tracer, call, 1), argument(tracer, call, 2));
      return ABSENT;
    },
  };
  const synonyms: Record<string, string> = {
    interopRequireDefault: 'importDefault',
    interopRequireWildcard: 'importStar',
    toESM: 'importStar',
  };
  const bare = name.replace(/^_+/, '');
  const key = Object.hasOwn(synonyms, bare) ? (synonyms[bare] ?? '') : bare;
  const helper = Object.hasOwn(helpers, key) ? helpers[key] : undefined;
  return helper && nativeFunction(name, helper);
}
