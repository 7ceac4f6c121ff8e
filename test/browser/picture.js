// Takes docs/map.png: the top of the demo's map, with a generated sample.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { launch } from './chromium.js';

const inRepository = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

const keys = [
  [30_000, (id) => [`user:${id}:profile`, `user:${id}:settings`, `wallet:{${id}}`]],
  [8_000, (id) => [`cart:{c${id}}:items`, `cart:{c${id}}:totals`]],
  [2_000, (id) => [`stock:{sku-${id}}`, `holds:sku-${id}`]],
  [40_000, (id) => [`{sessions}:${id}`]],
  [200, (id) => [`bull:{shipments}:${id}`, `bull:receipts:${id}`]],
].flatMap(([count, keysOf]) => Array.from({ length: count }, (_, id) => keysOf(id)).flat());

const html = execFileSync(
  process.execPath,
  [inRepository('dist/command/bin.js'), 'map', '--format', 'html', '--sample', '-'],
  { cwd: inRepository('fixtures/demo'), input: keys.join('\n'), encoding: 'utf8' },
);

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 1000 } });
await page.setContent(html);
await page.locator('#work summary').first().click();
const { y } = await page.locator('#hot-spot').boundingBox();
await page.screenshot({ path: inRepository('docs/map.png'), clip: { x: 0, y: 0, width: 1280, height: y } });
await browser.close();
