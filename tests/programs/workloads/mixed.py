"""JSON, regular expressions and recursion."""

import json
import re


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


rows = [{"id": i, "name": f"user{i}", "tags": [str(i % 7), "x" * (i % 5)]} for i in range(20000)]
for _ in range(4):
    text = json.dumps(rows)
    rows = json.loads(text)
    found = re.findall(r'"user(\d+)"', text)
print(len(found), fib(28))
