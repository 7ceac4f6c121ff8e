// node-redis-scripty, whose scripts pass the arguments of `run` on to EVALSHA. It loads a script again where one is missing.
import { SCRIPTY, SCRIPTY_METHODS } from '../../redis/libraries.js';
import {
  ABSENT,
  argument,
  callBack,
  constant,
  filePackage,
  item,
  library,
  readMember,
  type Call,
  type Native,
  type Value,
} from '../../trace/index.js';
import { issue } from '../commands/commands.js';
import type { Handle } from '../record/handle.js';
import type { Recorder } from '../record/recorder.js';
import { clientGivenTo } from './stores.js';

const script = (recorder: Recorder, handle: Handle, source: Value): Native =>
  library('script', {
    [SCRIPTY_METHODS.run]: (call) =>
      issue(recorder, handle, 'evalsha', { ...call, args: [item(source), ...call.args] }) ?? ABSENT,
  });

function loader(recorder: Recorder, built: Call): Native {
  const { tracer } = recorder;
  const load = (call: Call, source: Value): Value => {
    const client = argument(tracer, built, 0);
    const handle = clientGivenTo(
      recorder,
      { package: SCRIPTY, client: { library: 'ioredis' } },
      client,
      built,
    );
    const loaded = script(recorder, handle, source);
    callBack(tracer, argument(tracer, call, 2), [constant(null), loaded], call);
    return loaded;
  };
  const read = (call: Call): Value =>
    callBack(
      tracer,
      readMember(tracer, filePackage(tracer), 'readFileSync'),
      [argument(tracer, call, 1)],
      call,
    );
  return library('scripty', {
    [SCRIPTY_METHODS.load]: (call) => load(call, argument(tracer, call, 1)),
    [SCRIPTY_METHODS.loadFile]: (call) => load(call, read(call)),
  });
}

export function scriptyPackage(recorder: Recorder): Native {
  const build = (call: Call): Value => loader(recorder, call);
  return library(SCRIPTY, {}, { call: build, construct: build });
}
