// The hook of `harness: tinybench` and `harness: vitest`: counts the calls of each of tinybench's
// tasks. bench/harness/hooks.h says how it is driven.
const fs = require("node:fs");
const path = require("node:path");

/** @typedef {(this: unknown) => any} Work */
/** @typedef {Record<string, any>} Loose An object of tinybench's or vitest's, of any version. */
/** @typedef {{ bench: Loose, label?: string, calls: number, milliseconds: number, options?: any }} State */

// Inline caches and regular expressions settle over a function's first calls. For one that takes
// longer than this, under a clock that counts instructions, that no longer matters.
const WARM_UPS = 20;
const MILLISECONDS_THAT_END_WARM_UP = 10;

// The calls to count of a task that takes less than so many milliseconds. Work that it does only
// now and then, such as refilling a pool, would be missed by one.
const CALLS_UNDER_MILLISECONDS = [
  { calls: 1024, limit: 0.02 },
  { calls: 32, limit: 1 },
];

const folder = process.env.IRGRIND_HOOK_FOLDER;
/** @type {Set<string> | undefined} Without them, we are to list the cases. */
const selected = fs.existsSync(`${folder}/selected`)
  ? new Set(JSON.parse(fs.readFileSync(`${folder}/selected`, "utf8")))
  : undefined;

const addOn = { exports: /** @type {{ begin(label: string): void, end(): void }} */ ({}) };
process.dlopen(addOn, path.join(__dirname, "../requests.so"));
const { begin, end } = addOn.exports;
const now = performance.now.bind(performance); // a suite may fake the timers

/** @type {WeakMap<object, State>} */
const states = new WeakMap();
/** @type {WeakMap<object, Loose>} vitest's benchmark for each task, up to its version 4. */
const benchmarks = new WeakMap();
let labels = 0;

/** @param {Loose} fields */
function labelOf(fields) {
  const id = `${process.pid} ${require("node:worker_threads").threadId} ${labels++}`;
  return JSON.stringify({ ...fields, id }).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * @param {Loose} task
 * @param {Loose} bench
 * @returns {string}
 */
function nameOf(task, bench) {
  const vitest = /** @type {Loose} */ (globalThis).__vitest_worker__;
  if (!vitest) return bench.name ? `${bench.name}/${task.name}` : `${task.name}`;
  const names = [task.name];
  let parent = benchmarks.get(task)?.suite ?? vitest.current;
  for (; parent && !parent.filepath; parent = parent.suite) names.unshift(parent.name);
  const file = path.relative(vitest.config.root, vitest.filepath);
  return [vitest.config.name, file, ...names].filter(Boolean).join("/");
}

/**
 * Makes that many calls, each after the last one's promise, if any, has settled.
 * @param {Work} work
 * @param {unknown} self
 * @param {number} calls
 * @returns {any}
 */
function repeat(work, self, calls) {
  for (let left = calls - 1; left > 0; left--) {
    const result = work.call(self);
    if (typeof result?.then === "function") return repeatAfter(result, work, self, left);
  }
  return work.call(self);
}

/**
 * @param {unknown} first
 * @param {Work} work
 * @param {unknown} self
 * @param {number} calls
 */
async function repeatAfter(first, work, self, calls) {
  let result = await first;
  for (let left = calls; left > 0; left--) result = await work.call(self);
  return result;
}

/**
 * Calls `work`, as a case if the state has a label.
 * @param {Work} work
 * @param {unknown} self
 * @param {State} state
 */
function callWork(work, self, state) {
  const { label } = state;
  const start = now();
  const finish = () => {
    if (label) end();
    state.milliseconds = Math.min(state.milliseconds, now() - start);
  };
  if (label) {
    globalThis.gc?.();
    begin(label);
  }
  let isPending = false;
  try {
    const result = repeat(work, self, label ? state.calls : 1);
    isPending = typeof result?.then === "function";
    return isPending ? Promise.resolve(result).finally(finish) : result;
  } finally {
    if (!isPending) finish();
  }
}

/**
 * tinybench makes one more call of a function that is not declared async, to see what it returns.
 * @param {Work} work
 * @param {State} state
 * @param {boolean} isAsync
 * @returns {Work}
 */
function wrap(work, state, isAsync) {
  return isAsync
    ? async function () {
        return await callWork(work, this, state);
      }
    : function () {
        return callWork(work, this, state);
      };
}

/**
 * Makes a warm-up or a run that many calls. The options have moved between versions.
 * @param {Loose} bench
 * @param {number} calls
 */
function setCalls(bench, calls) {
  const options = { time: 0, warmupTime: 0, iterations: calls, warmupIterations: calls };
  Object.assign(bench.opts ?? bench, options);
  bench.concurrency = null;
}

/**
 * @param {Loose} bench
 * @returns {State} Its `milliseconds` are those of the quickest call.
 */
function newState(bench) {
  return { bench, calls: 1, milliseconds: Number.POSITIVE_INFINITY };
}

/**
 * A task with hooks around each call gets one. They are private from tinybench 6 on.
 * @param {Loose} task
 * @param {number} milliseconds
 */
function callsFor(task, milliseconds) {
  const hooks = states.get(task)?.options ?? task.fnOpts ?? task.opts;
  if (hooks?.beforeEach || hooks?.afterEach) return 1;
  return CALLS_UNDER_MILLISECONDS.find(({ limit }) => milliseconds < limit)?.calls ?? 1;
}

/**
 * The steps of one task, each of which yields a call of tinybench's own, with the task's hooks.
 * @param {Loose} task
 * @param {() => unknown} warmUp
 * @param {() => unknown} run
 */
function* stepsOf(task, warmUp, run) {
  /** @type {State} */
  const state = states.get(task) ?? newState(task.bench);
  if (!states.has(task)) {
    states.set(task, state);
    task.fn = wrap(task.fn, state, true);
  }
  const name = nameOf(task, state.bench);
  if (!selected) fs.appendFileSync(`${folder}/listed`, `${JSON.stringify(name)}\n`);
  if (selected?.has(name)) {
    setCalls(state.bench, 2);
    yield warmUp();
    const warmUps = state.milliseconds < MILLISECONDS_THAT_END_WARM_UP ? WARM_UPS : 2;
    setCalls(state.bench, warmUps - 2);
    if (warmUps > 2) yield warmUp();
    state.calls = callsFor(task, state.milliseconds);
    state.label = labelOf({ case: name, iterations: state.calls, warm_ups: warmUps });
  }
  setCalls(state.bench, 1);
  yield run();
  state.label = undefined;
  const error = task.result?.error;
  if (error) {
    begin(labelOf({ case: name, error: `failed: ${error}`.slice(0, 300) }));
    end();
  }
}

/** @param {Loose} prototype */
function patchTask(prototype) {
  const { warmup, warmupSync, run, runSync } = prototype;
  let previous = Promise.resolve(); // tasks that are started together must not overlap
  prototype.warmup = async () => {};
  prototype.run = function () {
    const finished = previous.then(async () => {
      for (const step of stepsOf(this, warmup.bind(this), run.bind(this))) await step;
    });
    previous = finished.catch(() => {});
    return finished.then(() => this);
  };
  if (!runSync) return;
  prototype.warmupSync = () => {};
  prototype.runSync = function () {
    Array.from(stepsOf(this, warmupSync.bind(this), runSync.bind(this)));
    return this;
  };
}

/** @param {Loose} prototype */
function patchBench(prototype) {
  const { add, runSync } = prototype;
  /** @type {(this: Loose, name: string, work: Work, options: unknown) => unknown} */
  prototype.add = function (name, work, options) {
    const state = newState(this);
    const isAsync = !runSync || work.constructor.name === "AsyncFunction";
    const result = add.call(this, name, wrap(work, state, isAsync), options);
    states.set(this.getTask(name), Object.assign(state, { options }));
    return result;
  };
}

/**
 * vitest makes its tasks without `add`, and at once stores each under its benchmark in a WeakMap.
 * Nothing else leads from a task to the suites around it.
 * @param {object} task
 */
function catchBenchmark(task) {
  const { set } = WeakMap.prototype;
  /** @type {(this: WeakMap<object, unknown>, key: Loose, value: unknown) => any} */
  WeakMap.prototype.set = function (key, value) {
    WeakMap.prototype.set = set;
    if (value === task) benchmarks.set(task, key);
    return set.call(this, key, value);
  };
}

// tinybench's classes are known by their base and their methods, wherever the package is, and
// whether it is imported, required or bundled.
const seen = new WeakSet();
/** @type {Loose} */ (globalThis).EventTarget = new Proxy(EventTarget, {
  construct(base, args, derived) {
    const instance = Reflect.construct(base, args, derived);
    for (let own = derived.prototype; own && own !== base.prototype; ) {
      const has = (/** @type {string} */ name) => Object.hasOwn(own, name);
      const isBench = ["add", "getTask", "run", "table"].every(has);
      const isTask = !isBench && ["warmup", "run", "reset"].every(has);
      if (isBench && !seen.has(own)) patchBench(own);
      if (isTask && !seen.has(own)) patchTask(own);
      if (isTask && "__vitest_worker__" in globalThis) catchBenchmark(instance);
      seen.add(own);
      own = Object.getPrototypeOf(own);
    }
    return instance;
  },
});
