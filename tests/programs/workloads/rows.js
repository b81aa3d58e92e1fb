// Usage: node rows.js ROUNDS. Maps, JSON, sorting, regular expressions and recursion.
const words = [];
let seed = 1;
for (let i = 0; i < 20000; i++) words.push((seed = (seed * 48271) % 2147483647).toString(36));
const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));
let sum = 0;
for (let round = 0; round < +process.argv[2]; round++) {
  const counts = new Map();
  for (const word of words) counts.set(word.slice(0, 3), (counts.get(word.slice(0, 3)) ?? 0) + 1);
  const rows = JSON.parse(JSON.stringify([...counts].map(([key, count]) => ({ key, count }))));
  rows.sort((a, b) => a.count - b.count || (a.key < b.key ? -1 : 1));
  sum += rows.length + words.filter((word) => /[aeiou]\d/.test(word)).length + fib(27);
}
console.log(sum);
