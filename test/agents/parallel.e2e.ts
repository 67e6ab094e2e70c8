// The quick test of parallel hooks, at full size.
process.env.UMWELT_PARALLEL_CALLS ??= '10000';
require('../hook/parallel.test');
