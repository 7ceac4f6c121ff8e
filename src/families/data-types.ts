// Tells a key's data type from the commands that use it.
import { memoise } from '../project/memo.js';

const COMMANDS = {
  string:
    /^(m?set(nx|ex)?|psetex|m?get|get(set|del|ex|range)|setrange|(incr|decr)(by)?|incrbyfloat|append|strlen)$/,
  bitmap: /^([gs]etbit|bit\w+)$/,
  hash: /^h/,
  list: /^(b?[lr]m?(push|pop)\w*|b?lmove|l(index|insert|len|pos|range|rem|set|trim))$/,
  set: /^s(add|card|diff\w*|inter\w*|m?ismember|members|move|pop|randmember|rem|scan|union\w*)$/,
  'sorted set': /^(b?z|geo)/,
  stream: /^x/,
  HyperLogLog: /^pf/,
  JSON: /^json\./,
  'time series': /^ts\./,
};

export type DataType = keyof typeof COMMANDS;

/** The type of value that a command works on, unless it takes any. */
export const dataTypeOf = memoise((command: string): DataType | undefined =>
  (Object.keys(COMMANDS) as DataType[]).find((type) => COMMANDS[type].test(command)),
);
