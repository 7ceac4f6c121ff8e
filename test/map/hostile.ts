/** Text that each format could take for its own syntax. */
export const HOSTILE = '</script><img src=x onerror=alert(1)>`|"]\x1b[31m\x9b\u202e';

/** How every format but JSON spells it. */
export const SHOWN = '</script><img src=x onerror=alert(1)>`|"]\\u001b[31m\\u009b\\u202e';

/** It is in a family, a group, a cause, a hot spot, a site, a path and the sample. */
export const HOSTILE_PROJECT = {
  'a<b>|`.ts': `const text = ${JSON.stringify(HOSTILE)};
    export const read = (id) => redis.mget(\`\${text}:\${id}\`, \`other:\${id}\`);
    export const add = (id) => redis.sadd(text, id);`,
  'keys.txt': `${HOSTILE}:1\n${HOSTILE}\nunknown${HOSTILE}\n`,
};
