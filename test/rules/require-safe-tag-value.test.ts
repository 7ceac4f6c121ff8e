import { requireSafeTagValue as rule } from '../../rules/require-safe-tag-value.js';
import { faults } from '../support/faults.js';
import { lint } from '../support/lint.js';
import { testRule } from '../support/rule-tester.js';

const READ = 'redis.get(`user:{${id}}:profile`)';
const route = (body: string) => `app.get('/users/:id', async (req, res) => { ${body} });`;
const withId = (statements: string) => route(`const { id } = req.params; ${statements}; await ${READ};`);
const builder = (body: string) => ({
  name: `a builder with: ${body}`,
  code: `export function tag(value) { ${body} }`,
  files: {
    'keys.ts': "import { tag } from './main.js'; export const cartKey = (id) => `cart:${tag(id)}:items`;",
    'route.ts': `import { cartKey } from './keys.js'; ${route('await redis.get(cartKey(req.params.id));')}`,
  },
});

testRule(rule, {
  valid: [
    builder("if (!value.trim() || /[{}]/.test(value)) throw new Error('bad tag'); return `{${value}}`;"),
    builder(
      "if (value === '' || value.includes('{') || value.includes('}')) throw new Error(); return `{${value}}`;",
    ),
    builder(
      'const text = String(value).trim(); if (!text || text.match(/[{}]/)) throw new Error(); return `{${text}}`;',
    ),
    builder("for (const brace of '{}') if (value.includes(brace)) throw new Error(); return `{${value}}`;"),
    builder(
      "if (['{', '}'].some((brace) => value.includes(brace))) throw new Error(); return '{' + value + '}';",
    ),
    builder('assert.match(value, /^\\w+$/); return `{${value}}`;'),
    builder('return `{${encodeURIComponent(value)}}`;'),
    builder("return `{${value.replace(/[{}]/g, '_')}}`;"),
    `const SAFE = /^[a-z0-9-]+$/; ${withId('if (!SAFE.test(id)) return res.sendStatus(400)')}`,
    `function guard(text) { if (/[{}]|^$/.test(text)) throw new Error(); } ${withId('guard(id)')}`,
    `const clean = (text) => { if (!/^\\w+$/.test(text)) throw new Error(); return text; };
     ${route(`const id = clean(req.params.id); await ${READ};`)}`,
    `function key(...parts) { for (const part of parts) if (!part || /[{}]/.test(part)) throw new Error(); return \`cart:{\${parts.join(':')}}\`; }
     ${route('await redis.get(key(req.params.tenant, req.params.user));')}`,
    `function key(tenant, user) { [tenant, user].forEach(assertTag); return \`cart:{\${tenant}:\${user}}\`; }
     ${route('await redis.get(key(req.params.tenant, req.params.user));')}`,
    withId('if (!isUUID(id)) return'),
    withId('if (Number.isNaN(Number(id))) return'),
    withId('if (!KNOWN.has(id)) return'),
    withId('if (id !== req.user.id) return res.sendStatus(403)'),
    withId('if (!(await db.user.findUnique({ where: { id } }))) return'),
    route(`const { id } = schema.parse(req.params); await ${READ};`),
    route(`validate(req.body); const id = req.body.id; await ${READ};`),
    route(`let id = req.params.id; id = sanitize(id); await ${READ};`),
    route(`const id = Number(req.params.id); await ${READ};`),
    route(`const id = req.user.id; await ${READ};`),
    route(`const id = req.session.userId; await ${READ};`),
    route(`const id = createHash('sha1').update(req.query.q).digest('hex'); await ${READ};`),
    route('await redis.get(`user:{${req.user.id}}:page:${req.query.page}`);'),
    route('await redis.get(`user:${req.params.id}`);'),
    `app.get('/:id', param('id').isUUID(), (req) => { const { id } = req.params; return ${READ}; });`,
    `app.get('/:id', { schema }, (request) => { const { id } = request.params; return ${READ}; });`,
    `app.get('/me', (c) => { const id = c.get('userId'); return ${READ}; });`,
    `class Users { find(@Param('id', ParseUUIDPipe) id: string) { return ${READ}; } }`,
    `export const load = (id: string) => ${READ};`,
    `bus.on('signup', (event) => { const { id } = event.body; return ${READ}; });`,
    `const same = (text) => text; log(same(req.params.id));
     ${route(`log(same(req.params.id)); const id = same(req.user.id); await ${READ};`)}`,
    { code: withId(''), filename: 'route.test.ts' },
    builder(
      'const text = value.trim(); if (!text || /[{}]/.test(text)) throw new Error(); return `{${value}}`;',
    ),
    builder('if (!value || /[{}]/.test(String(value))) throw new Error(); return `{${value}}`;'),
    builder(
      "if ([...value].some((one) => one === '{' || one === '}')) throw new Error(); return `{${value}}`;",
    ),
    `function key(a, b) { const tag = \`\${a}:\${b}\`; if (/[{}]/.test(tag)) throw new Error(); return \`cart:{\${tag}}\`; }
 ${route('await redis.get(key(req.params.tenant, req.params.user));')}`,
    withId('if (!(id in KNOWN)) return'),
    withId("switch (id) { case 'a': break; default: return; }"),
    `app.param('id', onlyDigits); ${withId('')}`,
    { code: withId(''), files: { 'app.ts': "app.param('id', onlyDigits);" } },
    `function show(req) { const { id } = req.params; return ${READ}; } app.get('/:id', validate(shape), wrap(show));`,
    {
      code: `export function show(req) { const { id } = req.params; return ${READ}; }`,
      files: {
        'app.ts': "import { show as handler } from './main.js'; app.get('/:id', validate(shape), handler);",
      },
    },
    `function guard(req, res, next) { if (/^\\w+$/.test(req.params.id)) next(); }
 app.get('/:id', guard, (req) => { const { id } = req.params; return ${READ}; });`,
    `class Users { add(@Body() { id }: CreateUser) { return ${READ}; } }`,
  ],
  invalid: faults('unchecked', [
    withId('if (cache.has(id)) return; await checkRateLimit(id)'),
    `class Users { add(@Body() body: any) { const { id } = body; return ${READ}; } }`,
    `class Profiles { get(id) { return ${READ}; } }
 class Users { constructor(private store: Profiles) {} one(@Param('id') id: string) { return this.store.get(id); } }`,
    `import { headers } from 'next/headers'; export async function page() { const id = (await headers()).get('x-user'); return ${READ}; }`,
    route('await redis.get(`user:{${req.params.id}}:profile`);'),
    route("await redis.hgetall('cart:{' + req.query.cart + '}:items');"),
    route('await redis.get(`cart:{${req.user.tenant}:${req.body.cart.id}}`);'),
    route(`const id = String(req.headers['x-user'] ?? 'guest').trim().toLowerCase(); await ${READ};`),
    route(`const id = req.get('x-user').replace(/-/g, ''); await ${READ};`),
    route(`let id; id = req.cookies.user; await ${READ};`),
    route(`for (const id of req.body.ids) await ${READ};`),
    route(`await Promise.all(req.body.ids.map((id) => ${READ}));`),
    route('const scope = `${req.params.tenant}:${req.user.id}`; await redis.get(`cart:{${scope}}`);'),
    route(`const { id } = req.params; return (await ${READ}) ?? db.user.findUnique({ where: { id } });`),
    `const isLocked = (id) => ${READ}; ${route('if (await isLocked(req.params.id)) return;')}`,
    withId('if (!id) return res.sendStatus(400)'),
    withId("if (typeof id !== 'string' || id === '' || id.length > 64) return"),
    withId("if (id.includes(':') || id === 'me') return"),
    withId('if (/^\\s*$/.test(id) || !isString(id)) return'),
    withId('logger.info({ id }); await checkRateLimit(req.ip)'),
    `function assertPresent(text) { if (!text) throw new Error(); } ${withId('assertPresent(id)')}`,
    `const userOf = (request) => request.headers['x-user']; ${route(`const id = userOf(req); await ${READ};`)}`,
    `const key = (...parts) => \`cart:{\${parts.join(':')}}\`; ${route('await redis.get(key(req.params.id));')}`,
    `class Profiles { load({ id }) { return ${READ}; } } const profiles = new Profiles();
     ${route('await profiles.load({ id: req.params.id });')}`,
    `class Profiles { load(id) { return ${READ}; } } const store = new Profiles();
     ${route('await store.load(req.params.id);')}`,
    `router.get('/:id', ({ params: { id } }, res) => ${READ});`,
    `router.get('/:id', async (ctx) => { const { id } = ctx.request.body; await ${READ}; });`,
    `app.get('/:id', (c) => { const id = c.req.param('id'); return ${READ}; });`,
    `export async function show(incoming: Request) { const { id } = await incoming.json(); return ${READ}; }`,
    `export function GET(request) { const id = new URL(request.url).searchParams.get('id'); return ${READ}; }`,
    `export async function GET(_, { params }) { const { id } = await params; return ${READ}; }`,
    `export const handler = (event) => { const { id } = event.pathParameters; return ${READ}; };`,
    `export default defineEventHandler((event) => { const id = getRouterParam(event, 'id'); return ${READ}; });`,
    `class Users { find(@Param('id') id: string) { return ${READ}; } }`,
    builder('return `{${value}}`;'),
    builder("if (!value) throw new Error('blank'); return `{${value}}`;"),
  ]),
});

test('reports where the tag is written, once, and names the request', () => {
  const findings = lint(
    {
      'keys.ts': 'export const cartKey = (id) => `cart:{${id}}`;',
      'route.ts': `import { cartKey } from './keys.js';\n${route('await redis.get(cartKey(req.params.id)); await redis.del(cartKey(req.params.id));')}`,
    },
    { rules: [rule] },
  );
  expect(findings).toMatchObject([
    { file: 'keys.ts', text: 'id', message: expect.stringContaining('(route.ts:2)') },
  ]);
});
