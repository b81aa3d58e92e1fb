export function checksum() {
  let sum = 0;
  for (let i = 0; i < 10000; i++) sum = (sum + i) & 0xffff;
  return sum;
}

export function rows(count) {
  return Array.from({ length: count }, (_, i) => ({ name: `row ${i}`, cells: [i] }));
}
