import path from 'node:path';
import type { Ignore } from 'ignore';
import { type Disk, statOf } from './disk.js';
import { library } from './libraries.js';
import { ancestors, relativePath } from './paths.js';

interface Scope {
  readonly rules: Ignore;
  /** The path from the folder of the `.gitignore` to the current one: empty, or ending in a slash. */
  readonly prefix: string;
}

/** The `.gitignore` files that apply in one folder. */
export class GitIgnore {
  /** The nearest first. */
  readonly #scopes: readonly Scope[];

  constructor(scopes: readonly Scope[]) {
    this.#scopes = scopes;
  }

  /** The rules from above a project. Any that hide the project itself are not meant for its files. */
  static above(root: string, disk: Disk): GitIgnore {
    const folders = ancestors(root);
    const repository = folders.findIndex((folder) => statOf(path.join(folder, '.git')));
    const scopes = folders.slice(1, repository < 0 ? undefined : repository + 1).flatMap((folder) => {
      const text = disk.textOf(path.join(folder, '.gitignore'));
      return text === undefined ? [] : { rules: rulesOf(text), prefix: `${relativePath(folder, root)}/` };
    });
    return new GitIgnore(scopes.filter(({ rules, prefix }) => !rules.ignores(prefix)));
  }

  /** With the text of this folder's own `.gitignore`. */
  with(text: string): GitIgnore {
    return new GitIgnore([{ rules: rulesOf(text), prefix: '' }, ...this.#scopes]);
  }

  /** Takes a name in this folder; that of a folder ends in a slash. */
  ignores(name: string): boolean {
    for (const { rules, prefix } of this.#scopes) {
      const { ignored, unignored } = rules.test(prefix + name);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules inside a folder that is not ignored. */
  enter(name: string): GitIgnore {
    return new GitIgnore(
      this.#scopes.map((scope) => {
        const prefix = `${scope.prefix}${name}/`;
        if (!scope.rules.ignores(prefix)) return { rules: scope.rules, prefix };
        // A nearer file has taken the folder back in, and this one must not hide what the folder holds.
        return { rules: rulesOf(scope.rules).add(`!/${prefix.replace(/[\\*?[]/g, '\\$&')}`), prefix };
      }),
    );
  }
}

function rulesOf(patterns: string | Ignore): Ignore {
  return library('ignore')({ ignoreCase: false, allowRelativePaths: true }).add(patterns);
}
