import { noMalformedHashTag as rule } from '../../rules/no-malformed-hash-tag.js';
import { faults } from '../support/faults.js';
import { get, prefixed, run } from '../support/programs.js';
import { testRule } from '../support/rule-tester.js';

const KEY = 'const key = (id) => `user:{${id}}:profile`;';

testRule(rule, {
  valid: [
    get('`user:{${id}}:{}:{name}`'),
    get('`user:{userId:${userId}}:profile`', 'userId'),
    // Words that only look like variables.
    run("await redis.mset('{config}:a', config.a, '{config}:b', config.b);", 'config'),
    run('const count = orders.length; await redis.set(`{orders}:count`, count);', 'orders'),
    run('const rates = await redis.get(`{rates}:current`); return 1;'),
    get("'{nextId}:orders'"),
    get('`{user}:${user}`', 'user: string'),
    run('await redis.sadd(`{tenant}:all`, tenant);', 'tenant: string'),
    get("'{uuid}:pool'"),
    run('await redis.set(`{session}:${id}`, JSON.stringify(session));', 'id: string, session: object'),
    get("'{dev-null}:sink'"),
    get("'route:/users/{id}'", ''),
    KEY + get("key('userId')"),
    // Templates that are filled in.
    get("'user:{{id}}:profile'.replace('{id}', id)"),
    'const fill = (text, values) => text.replace(/\\{(\\w+)\\}/g, (_, name) => values[name]);' +
      get("fill('user:{userId}:profile', { userId: id })"),
    // Braces that are no tag of the writer's.
    get('`cache:${JSON.stringify({ id })}`'),
    get('`cache:{"id":"${id}"}`'),
    get("key.slice(0, key.indexOf('}')) + '}:copy'", 'key: string'),
    run("await redis.scan(0, 'MATCH', 'user:{*'); await redis.keys('*}:profile');"),
    // Values that may be missing, but need not be.
    get("`user:{${id ?? ''}}:profile`", 'id?: string'),
    get('`user:{${user?.id}}:profile`', 'user?: { id: string }'),
    'export class Store { id = null; read() { return redis.get(`user:{${this.id}}`); } }',
    'export const ids = new Map();' + get('`user:{${ids.get(id)}}`'),
    'const key = (treeId, parentId) => `node:{${treeId}:${parentId}}`;' + get('key(id, null)'),
    // Objects that say how they are written.
    get('`user:{${id}}`', 'id: { toString(): string }'),
    get('`user:{${id}}`', "id: string & { __brand: 'user' }"),
    KEY +
      'class Id { constructor(private text: string) {} toString() { return this.text; } }' +
      get('key(new Id(id))'),
  ],
  invalid: [
    ...faults('empty', [
      get('`user:{}:{${id}}:profile`'),
      KEY + get("key('')"),
      prefixed('{}:', run('await client.get(`user:{${id}}`);')),
    ]),
    ...faults('unclosed', [get('`user:{${id}:profile`'), get("['user', '{' + id, 'profile'].join(':')")]),
    ...faults('unopened', [get('`user:${id}}:profile`')]),
    ...faults('placeholder', [
      get('`user:{userId}:profile`', ''),
      get("'user:{${id}}:profile'"),
      get("'user:${name}:profile'", 'name'),
      get("'user:{{userId}}:profile'"),
      get('`user:{$name}:profile`', 'name'),
      get('`user:{user.email}:profile`', 'user'),
      get('`order:{tenant}:${id}`', 'tenant, id'),
      run("await redis.hset(`order:{tenant}:${id}`, 'owner', tenant);", 'tenant: string, id'),
      get('`user:{ id }:profile`'),
      get('`user:{hash(id)}:profile`'),
      get('`user:{ids[0]}:profile`', 'ids'),
      get('`cart:{${tenant}:userId}:items`', 'tenant, userId'),
      run('const { sku } = request.params; await redis.get(`stock:{sku}`);', 'request'),
      run('console.log(email); await redis.get(`user:{email}`);', 'email'),
      run('names.map((name) => redis.get(`user:{name}`));', 'names: string[]'),
      'export class Page { read() { return redis.get(`page:{this.slug}`); } }',
    ]),
    ...faults('lostValue', [
      KEY + get('key()'),
      KEY + get('key(null)'),
      KEY + get('key({ id })'),
      'const key = ({ userId }) => `user:{${userId}}`;' + get('key({ id })'),
      'const key = (tenant, user) => `cart:{${tenant}:${user}}`;' + get('key(id)'),
      'const settings = { hashTag: "a" };' + get('`user:{${settings.tag}}:${id}`'),
      get('`user:{${user}}`', 'user: { id: string }'),
      KEY + get('key(user)', 'user: { id: string }'),
      run('users.map((user) => redis.get(`user:{${user}}`));', 'users: { id: string }[]'),
      {
        code: "import type { User } from './user';" + get('`user:{${user}}`', 'user: User'),
        files: { 'user.ts': 'export interface User { id: string }' },
      },
      'interface User { _id: string }' + get('`user:{${user}}`', 'user: User'),
    ]),
    {
      code: get('`user:${{id}}:profile`'),
      errors: [
        { messageId: 'transposed', data: { key: '`user:[object Object]:profile`', meant: '{${id}}' } },
      ],
    },
  ],
});
