const seen = new Map();
for (let i = 0; i < 30000; i++) {
  seen.set(`word${Math.floor(Math.random() * 3001)}`, Date.now());
}
setTimeout(() => console.log(seen.size), 5);
