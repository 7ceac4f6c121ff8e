import { enforceBoundaries as rule } from '../../rules/enforce-boundaries.js';
import { faults } from '../support/faults.js';
import { get, prefixed, run } from '../support/programs.js';
import { testRule } from '../support/rule-tester.js';

const config = {
  boundaries: {
    order: ['order:{*}:*', '*:invoice:{*}'],
    customer: ['customer:{*}:*'],
    line: ['order:{*}:line:{*}'],
  },
};
const declared = (codes: string[]) => codes.map((code) => ({ code, config }));
const [ORDER, CUSTOMER] = ['`order:{${id}}:version`', '`customer:{${id}}:quota`'];

testRule(rule, {
  valid: [
    run(`await redis.get(\`order:\${id}:items\`); await redis.rename(${ORDER}, ${CUSTOMER});`),
    ...declared([
      run(
        `await redis.multi().incr(${ORDER}).del(\`shop:invoice:{\${id}}\`).del(\`audit:{\${id}}\`).exec();`,
      ),
      get('`orders:${id}:items`'),
      get('`order:pending:${id}`'),
      get('`order:${hashTag}:items`', 'hashTag'),
      run("await redis.keys('order:*:items');"),
      // Not atomic, or never both.
      run(
        `await redis.mget(${ORDER}, ${CUSTOMER}); await redis.pipeline().get(${ORDER}).get(${CUSTOMER}).exec();`,
      ),
      run(`await redis.multi().incr(isOrder ? ${ORDER} : ${CUSTOMER}).exec();`, 'id, isOrder'),
      run(
        `const step = redis.multi(); if (isOrder) step.incr(${ORDER}); else step.incr(${CUSTOMER}); await step.exec();`,
        'id, isOrder',
      ),
      'const move = (from, to) => redis.rename(from, to);' +
        run(
          `await move(${ORDER}, \`order:{\${id}}:old\`); await move(${CUSTOMER}, \`customer:{\${id}}:old\`);`,
        ),
      // Other rules name these faults more exactly.
      run(`await redis.multi().incr(${ORDER}).incr(\`customer:{\${other}}:quota\`).exec();`, 'id, other'),
      run(`await redis.set(${ORDER}, 1); await redis.get(\`order:\${id}:version\`);`),
      get('`order:{${id}:items`'),
    ]),
  ],
  invalid: [
    ...faults(
      'missingTag',
      declared([
        get('`order:${id}:items`'),
        get("['customer', id, 'quota'].join(':')"),
        get("'order:12:items'"),
        get('`{order:${id}}:items`'),
        get('`order:${id}:note:{${noteId}}`', 'id, noteId'),
        prefixed('shop:', run('await client.get(`invoice:${id}`);')),
        'const key = (id, part) => `order:${id}:${part}`;' +
          run("await redis.get(key(id, 'a')); await redis.get(key(id, 'b'));"),
      ]),
    ),
    ...faults(
      'joins',
      declared([
        run(`await redis.multi().incr(${ORDER}).incr(${CUSTOMER}).exec();`),
        run(`const step = redis.multi().incr(${ORDER}); if (id) step.incr(${CUSTOMER}); await step.exec();`),
        run(`await redis.eval('return 1', 2, ${ORDER}, ${CUSTOMER});`),
        run(`const keys = [${ORDER}, ${CUSTOMER}]; await redis.eval('return 1', keys.length, ...keys);`),
        run(
          `await redis.eval("redis.call('incr', KEYS[1]) redis.call('incr', ARGV[1])", 1, ${ORDER}, ${CUSTOMER});`,
        ),
        run(`await redis.smove(${ORDER}, ${CUSTOMER}, 1);`),
        run(`await redis.rename(${ORDER}, \`order:{\${id}}:line:{1}\`);`),
        'const move = (from, to) => redis.rename(from, to);' +
          run(`await move(${ORDER}, \`order:{\${id}}:old\`); await move(${ORDER}, ${CUSTOMER});`),
      ]),
    ),
  ],
});
