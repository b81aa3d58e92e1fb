import { bench, describe } from "vitest";
import { checksum, rows } from "./work.js";

bench("sum", checksum);
bench.skip("skipped", checksum);

describe.each([1000, 2000])("%i", (count) => {
  bench("rows", () => rows(count));
});
