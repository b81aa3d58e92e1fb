// Completes the script `node`, which gives V8 its flags.
const path = require("node:path");

// The nodes that this one starts go through it too.
process.execPath = path.join(__dirname, "node");

// An older node would refuse this flag, for an optimiser that it lacks.
if (Number.parseInt(process.versions.node, 10) >= 20) {
  require("node:v8").setFlagsFromString("--no-maglev");
}

// vitest hands modules to its workers in a temporary folder, and trusts a random name to make that
// its own. Counted runs all draw the same name, so each would read and remove the others' files.
const isVitest = path.parse(process.argv[1] ?? "").name === "vitest";
if (isVitest && require("node:worker_threads").isMainThread) {
  require("node:os").tmpdir = () => `${process.env.IRGRIND_NODE_FOLDER}`;
}

// vitest kills a worker half a second after it has asked it to end. On a busy machine the worker is
// then still writing its counts.
if (isVitest) {
  const { prototype } = require("node:child_process").ChildProcess;
  const { kill } = prototype;
  prototype.kill = function (signal) {
    if (signal !== "SIGKILL" || !this.killed) return kill.call(this, signal);
    setTimeout(() => kill.call(this, signal), 30_000).unref();
    return true;
  };
}
