function checksum(rounds) {
  let total = 0;
  for (let i = 0; i < rounds; i++) total += (i * i) % 7;
  return total;
}

function steady() {
  return [3, 1, 2].sort((a, b) => a - b);
}

function fails() {
  throw new Error();
}

function catches() {
  for (let i = 0; i < 3; i++) {
    try {
      fails();
    } catch {
      steady();
    }
  }
}

for (let i = 0; i < 100; i++) checksum(Number(process.argv[2]));
catches();
