import { mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const CLIENT = `import { Cluster } from 'ioredis';\nexport const redis = new Cluster([]);\n`;

const KEYS = `export const tagged = (kind: string, id: string, part: string) => \`\${kind}:{\${id}}:\${part}\`;
export const untagged = (kind: string, id: string, part: string) => \`\${kind}:\${id}:\${part}\`;
`;

const IMPORTS = `import { redis } from './client.js';\nimport { tagged, untagged } from './keys.js';\n`;

/** One site in ten crosses. */
function site(number: number): string {
  const key = (part: string): string =>
    `${number % 10 === 0 ? 'untagged' : 'tagged'}('kind${number}', id, '${part}')`;
  return `export const read${number} = (id: string) => redis.mget(${key('head')}, ${key('body')});\n`;
}

/** A project of a client, key builders, and files that each hold the same number of multi-key sites. */
export function generateProject(parent: string, files: number, sitesPerFile: number): string {
  const root = mkdtempSync(path.join(parent, 'project-'));
  const write = (name: string, text: string): void => {
    writeFileSync(path.join(root, name), text);
  };
  write('package.json', '{ "private": true }');
  write('client.ts', CLIENT);
  write('keys.ts', KEYS);
  for (let file = 0; file < files; file++) {
    const sites = Array.from({ length: sitesPerFile }, (_, index) => site(file * sitesPerFile + index));
    write(`store${file}.ts`, IMPORTS + sites.join(''));
  }
  return root;
}
