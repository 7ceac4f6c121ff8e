// Collects what the files of a project set up for others: named scripts, function libraries and queue prefixes.
import { withPrefilter, type Project } from '../../project/project.js';
import { Watchlist } from '../discovery/watchlist.js';
import { COLLECTING, spellDefinitions } from '../record/definitions.js';
import type { Definition } from '../record/observations.js';
import { Runner } from '../runs/runs.js';
import { collect } from './collect.js';
import { Exploration } from './exploration.js';
import { groupById, routinesOf } from './routines.js';
import { storedQuery } from '../../project/queries.js';
import { query } from '../../syntax/queries.js';

const DEFINES_SOMETHING = withPrefilter(
  /defineCommand|defineScript|[fF]unction(?:Load|_LOAD)|(?:function|FUNCTION)['"]?[,(] ?['"](?:load|LOAD)|BullModule\.forRoot|setDefaultBackendFactory|numberOfKeys|NUMBER_OF_KEYS/,
  [
    'defineCommand',
    'defineScript',
    'nctionLoad',
    'LOAD',
    "'load",
    '"load',
    'BullModule',
    'setDefaultBackendFactory',
    'numberOfKeys',
    'NUMBER_OF_KEYS',
  ],
);
const DEFINING_CALL =
  /^(defineCommand|function(Load)?|FUNCTION_LOAD|forRoot(Async)?|setDefaultBackendFactory|call|sendCommand|customCommand)$/;
const BUILDS_CLIENT = /Redis|Valkey|Cluster|^create/;

export const mayDefine = (text: string): boolean => DEFINES_SOMETHING.test(text);

const definitionsOfFile = storedQuery('definitions in', (project, file: string): Definition[] => {
  const runner = new Runner(
    project,
    new Watchlist({ scripts: new Set(['forRoot', 'forRootAsync', 'setDefaultBackendFactory']) }),
    COLLECTING,
  );
  const hasOptions = project.mentions(file, 'scripts') || project.mentions(file, 'functions');
  const routines = routinesOf(
    project,
    file,
    ({ name }) => DEFINING_CALL.test(name) || (hasOptions && BUILDS_CLIENT.test(name)),
  );
  return routines.flatMap((routine) => {
    const root = new Exploration(runner, routine);
    return groupById(root.run.definitions).flatMap((own) =>
      collect(root, own, (run) => run.definitions, 'full').flatMap(({ definitions }) => definitions),
    );
  });
});

export const allDefinitions = query('definitions', (project: Project): Definition[] =>
  project.filesMatching(DEFINES_SOMETHING).flatMap((file) => definitionsOfFile(project, file)),
);

export const definitionsNamed = query('defined', (project: Project, kind: Definition['kind'], name: string) =>
  spellDefinitions(allDefinitions(project), kind, name),
);
