import type { ValidateFunction } from 'ajv';
import { library } from './libraries.js';

export type Fields = Readonly<Record<string, unknown>>;

/** The fields of a value from a user's file, where anything but an object has none. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function stringsOf(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** The schemas are our own and each checks one small value, so they are neither checked nor optimised. */
export function compileSchema<T>(schema: object): ValidateFunction<T> {
  const { Ajv } = library('ajv');
  const options = { strict: false, meta: false, validateSchema: false, code: { optimize: false } };
  return new Ajv({ ...options, verbose: true }).compile<T>(schema);
}

// Other tools' files may be absent or half edited. They then say nothing, and those tools report the fault.

export function jsonValue(text = ''): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function jsonFields(text = '{}'): Fields {
  return fieldsOf(jsonValue(text));
}

export function jsoncFields(text = '{}'): Fields {
  return fieldsOf(library('jsonc-parser').parse(text));
}

export function yamlFields(text: string): Fields {
  const { load, YAMLException } = library('js-yaml');
  try {
    return fieldsOf(load(text));
  } catch (error) {
    if (error instanceof YAMLException) return {};
    throw error;
  }
}
