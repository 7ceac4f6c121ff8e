/** Collects the code of one program. Spellings return an expression, and leave here what it needs. */
export class Writer {
  /** Top-level declarations, each after those that it uses. */
  readonly declarations: string[] = [];
  private readonly bodies: string[][] = [];
  private count = 0;

  /** A name that nothing else has. */
  fresh(stem: string): string {
    return `${stem}_${++this.count}`;
  }

  /** Adds a top-level declaration. Its name starts with `top`, so that a file's layout can qualify it. */
  declare(stem: string, declaration: (name: string) => string): string {
    const name = `top_${this.fresh(stem)}`;
    this.declarations.push(declaration(name));
    return name;
  }

  /** Adds a statement to the body that is being written. */
  emit(statement: string): void {
    this.bodies.at(-1).push(statement);
  }

  /** Adds statements that declare a local name. */
  local(stem: string, statements: (name: string) => string): string {
    const name = this.fresh(stem);
    this.emit(statements(name));
    return name;
  }

  constant(stem: string, value: string): string {
    return this.local(stem, (name) => `const ${name} = ${value};`);
  }

  /** A block of what `write` emits, and then of the statement that it returns. */
  block(write: () => string | void): string {
    this.bodies.push([]);
    const last = write();
    return `{\n${[...this.bodies.pop(), last ?? ''].join('\n')}\n}`;
  }

  /** The body of a function that returns an expression. */
  returning(write: () => string): string {
    return this.block(() => `return ${write()};`);
  }

  /** The same for an arrow function, without braces where it can be. */
  arrow(write: () => string): string {
    return this.returning(write).replace(/^\{\nreturn ([^]*);\n\}$/, '($1)');
  }

  /** Declares a function. */
  helper(stem: string, parameters: string, write: () => string): string {
    return this.declare(stem, (name) => `function ${name}(${parameters}) ${this.returning(write)}`);
  }
}

export type Table<Arguments extends unknown[], Result = string> = Record<
  string,
  (w: Writer, ...args: Arguments) => Result
>;
