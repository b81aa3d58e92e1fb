// Completes the script `node`, which gives V8 its flags.

// The nodes that this one starts go through it too.
process.execPath = require("node:path").join(__dirname, "node");

// An older node would refuse this flag, for an optimiser that it lacks.
if (Number.parseInt(process.versions.node, 10) >= 20) {
  require("node:v8").setFlagsFromString("--no-maglev");
}
