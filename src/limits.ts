/** The bounds that keep the analysis quick on any input. Past one, a value is unknown or a site is unproved. */
export const LIMITS = {
  /** Evaluation steps for one function with everything that it calls. */
  steps: 200_000,
  /** Steps for one call of an `async` function whose result is needed. Past them it counts as unseen code. */
  stepsOfAsyncCall: 4000,
  /** Steps for one call that is run only because it may change a list or an object that it is handed. */
  stepsOfSideCall: 6000,
  /** Steps for all such calls in the code that sets the function under analysis up, or calls it. */
  stepsOfSetUp: 8000,
  /** Steps for one test. Past them it may go either way. */
  stepsOfTest: 5000,
  /** Steps for telling what a list holds that a loop goes over. Past them its elements are unknown. */
  stepsOfList: 12_000,
  /** Steps for telling what one value was made from. Past them it may be equal to any other. */
  stepsOfIdentity: 4000,
  /** Times that one run may pass the limit on one call, test or value. After that, each gets a quarter of its steps. */
  failedAttempts: 3,
  /** Steps for the options of one command, or for one test before it, once its verdict is in. */
  stepsOfContext: 1500,
  /** Callers that are asked how they send a command, and how many calls away. */
  callersOfContext: 8,
  depthOfContext: 2,
  /** Steps for the callers that may show an untraced receiver to be a client. */
  stepsOfDoubt: 40_000,
  /** Calls of a method's name that are run and not seen to go to it. */
  strangers: 24,
  /** For the map: steps for all the callers of a function that takes whole keys. */
  stepsOfInventory: 1_000_000,
  /** Steps that a file's functions may spend on callers that lead nowhere, before none gets a second try. */
  stepsOfInventoryInVain: 300_000,
  /** The same two where callers only add to a key that is known. */
  stepsOfRefining: 400_000,
  stepsOfRefiningInVain: 60_000,
  /** How many calls away the end of a key may be named. */
  depthOfNames: 3,
  /** Expressions, statements and deferred values inside each other. */
  nesting: 500,
  callDepth: 48,
  /** Activations of one function inside each other. */
  recursion: 2,
  /** Alternatives of one value. */
  choices: 64,
  /** Spellings of one key. */
  spellings: 32,
  /** Separate facts that one test may combine. */
  factsInOneTest: 16,
  /** Iterations of a counting loop that are run one by one. A longer loop is treated as unbounded. */
  unrolledIterations: 64,
  listItems: 5000,
  /** Objects that one local variable of a summarised function may stand for. */
  aliases: 16,
  /** Syntax nodes of a function that is run to see what it makes sure of. */
  nodesOfCheck: 150,
  /** Choices, objects and closures inside each other that the scheduler looks into. */
  glanceDepth: 3,
  /** Properties between an argument and a part of it that the callee may change. */
  reachDepth: 4,
  /** Parts of one argument that a deferred call is noted on. */
  reachedParts: 64,
  textLength: 200_000,
  /** Registrations of one token, and steps for the value of one. Past them the value is unknown. */
  providers: 6,
  stepsOfProvider: 10_000,
  /** Modules in a folder that a computed `require` is a choice over. */
  pickedModules: 12,
  /** Files searched for the callers of one function. */
  callerFiles: 80,
  /** Names of properties under which one function is looked for. */
  namesOfFunction: 6,
  /** Choices inside each other that are searched for an unknown value to type. */
  choicesBeforeType: 4,
  /** Choices inside each other that are looked into at every branch. */
  choicesAtBranch: 2,
  /** Choices inside each other that are searched for a deferred call. */
  choicesBeforeCall: 4,
  /** The holes that one value remembers being made from. A settings object has thousands. */
  sourcesOfValue: 48,
  /** A larger object is equal to itself only, which saves working out all its properties. */
  comparedProperties: 12,
  /** Functions that write one shared variable or field. */
  writers: 12,
  /** Steps for all of them. */
  stepsOfWriters: 30_000,
  /** Locals, accessors and parameters between an addition and the shared container that it goes to. */
  aliasesOfContainer: 4,
  /** Classes that a value of an interface may be an instance of. */
  implementations: 6,
  /** A longer blank list is one item that stands for all. */
  blankItems: 16,
  /** The steps that a regular expression from the code may take at worst. */
  stepsOfRegExp: 5e7,
  /** Every two items give one way to have several, so longer lists are not counted. */
  countedItems: 8,
  /** Statements of a compiled state machine that is read as its source. */
  machineSteps: 1000,
  /** Links of a compiled optional chain that is read as its source. */
  chainLinks: 64,
  /** Different tags or untagged keys that one verdict compares. */
  keyGroups: 48,
  /** Pairs of keys that one verdict compares. */
  keyPairs: 1000,
  /** Uncertain facts of which a crossing is tried both ways. */
  uncertainFacts: 4,
  /** Pairs of nodes that joining two decision diagrams may visit. */
  diagramPairs: 5000,
  /** How many callers deep a fault is checked against those that supply only its ids. */
  depthOfIds: 2,
  /** Callers of one function that are tried for those ids. */
  callersOfIds: 16,
  /** Places in a row that build a class and leave a site unproved for one reason. */
  alikeCallers: 4,
  /** Steps for one run under a caller, and for a glance at one that seldom changes anything. */
  stepsOfCaller: 50_000,
  stepsOfGlance: 8000,
  /** What it takes to parse a caller and set a run up, in steps. */
  stepsOfStart: 1000,
  /** A project whose runs take no more is linted completely at every keystroke. */
  stepsOfKeystroke: 50_000,
  /** Steps for all the callers of one function. */
  stepsOfCallers: 400_000,
  /** Callers of callers. */
  depthOfCallers: 8,
  /** Callers of callers that a lint run asks for their keys. */
  depthOfKeys: 4,
  /** Steps for those of one function. Past them, only files that spell a hash tag are asked. */
  stepsOfKeys: 20_000,
  /** Steps for calls of a common name, such as `get`, that turn out to go elsewhere. */
  stepsOfKeysInVain: 20_000,
  /** Steps for a function that has no verdict at stake, and only adds keys to the inventory. */
  stepsOfSingleKeys: 20_000,
  /** A file that has spent this much on runs that stopped or found no command is a bundle or the like. */
  stepsOfFileInVain: 400_000,
  /** Steps for each further function of such a file. */
  stepsInBundle: 2000,
  /** Steps for judging the batches that a function had sent when it was stopped. */
  stepsAfterStop: 20_000,
  /** Tracers that are kept for the next function of a file. */
  spareTracers: 16,
  /** Steps for the receiver of a call that its run did not reach. */
  stepsOfReceiver: 20_000,
  /** Variables between a test and the constant that it reads. */
  aliasesOfConstant: 3,
  /** Spellings of KEYS and ARGV that a script is run with at one call. */
  scriptVariants: 16,
  /** Values between a digest and the source that it was made from. */
  hopsToScript: 6,
  /** Jobs of a flow inside each other. */
  depthOfFlow: 8,
  /** Operations inside each other that a time is computed through. */
  depthOfAmount: 8,
  /** Arguments of one command that may or may not be there. */
  conditionalArguments: 64,
  /** Variables between a name and the import that it stands for. */
  aliasesOfImport: 4,
  /** Functions inside each other that a guard may pick its alternatives through. */
  helpersOfGuard: 2,
  /** Definitions inside each other that are read for what a branch gives. */
  definitionsOfFork: 2,
  /** Statements after an early exit that count as its other branch. */
  statementsOfFork: 64,
  /** Variables and properties of one file that a function is followed through. */
  holdersOfFunction: 100,
  /** Files that one export may pass through. */
  filesOfExport: 1000,
};

/** Ends the evaluation of one function. Its message completes "The analysis stopped because …". */
export class LimitExceeded extends Error {}

/** Why evaluation has stopped, if an error is that of a limit. */
export function limitBehind(error: unknown): string | undefined {
  if (error instanceof LimitExceeded) return error.message;
  // How much stack is left depends on who calls us, so the limit on nesting cannot rule this out.
  return error instanceof RangeError && error.message.includes('call stack')
    ? 'the code is nested too deeply'
    : undefined;
}
