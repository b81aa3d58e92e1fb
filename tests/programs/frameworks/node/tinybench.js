import { Bench } from "tinybench";
import { checksum, rows } from "./work.js";

let bench = new Bench();
if (process.env.CODSPEED_ENV) bench = (await import("@codspeed/tinybench-plugin")).withCodSpeed(bench);

bench.add("sum", checksum);
bench.add("rows", () => rows(1000));
bench.add("låter", async () => rows(await 1000));
bench.add("empty", () => {}, { beforeEach: () => rows(1000) });
if (process.env.FAULTS) {
  bench.add("throws", () => JSON.parse("{"));
  bench.add("rejects", () => Promise.reject(new Error("no such row")));
}
await bench.run();

if (process.env.FAULTS) new Bench({ name: "sync" }).add("rows", () => rows(1000)).runSync();
console.table(bench.table());
