"""A pool of threads that contend for the interpreter's lock."""

from concurrent.futures import ThreadPoolExecutor

with ThreadPoolExecutor(3) as pool:
    print(sum(pool.map(lambda n: sum(i * i for i in range(n)), range(20000, 20006))))
