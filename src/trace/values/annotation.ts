export interface Annotated {
  annotations?: Map<Annotation<unknown>, unknown>;
}

/**
 * What one part of the analysis knows about some values, such as the client that a value is.
 * It is kept on the value: a weak map would keep the whole run alive until the next full collection.
 */
export class Annotation<T> {
  get(value: object): T | undefined {
    return (value as Annotated).annotations?.get(this) as T | undefined;
  }

  has(value: object): boolean {
    return this.get(value) !== undefined;
  }

  set(value: Annotated, annotation: T): void {
    (value.annotations ??= new Map()).set(this, annotation);
  }
}
