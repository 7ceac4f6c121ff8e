import { setFlagsFromString } from 'node:v8';

// A run lasts seconds and its work is spread over many functions, so most of what Node 20 would optimise never pays
// back. Waiting longer saves a third of the CPU time. Later versions have a cheaper compiler, and not this flag.
if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=1000000');

// With memory to spare, V8 lets its heap grow to four times what is live before it collects.
setFlagsFromString('--heap-growing-percent=70');

// Some runs of the evaluator outlive a collection, so V8 would put the values of all later ones in the old space.
setFlagsFromString('--no-allocation-site-pretenuring');
