// Comments that say where a finding belongs. `syntax` is a global expression whose first group is the mark.
type Sources = Record<string, string>;

/** The marks, by file and line. */
export const marksIn = (files: Sources, syntax: RegExp) =>
  Object.entries(files)
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([file, text]) =>
      text
        .split('\n')
        .flatMap((line, index) =>
          [...line.matchAll(syntax)].map(([, mark]) => ({ file, line: index + 1, mark: mark! })),
        ),
    );

export const withoutMarks = (files: Sources, syntax: RegExp): Sources =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replace(syntax, '')]));
