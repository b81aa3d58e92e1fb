// Has the nodes that this one starts go through the script `node` too, to get V8's flags.
process.execPath = require("node:path").join(__dirname, "node");
