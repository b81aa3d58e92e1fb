"""Sets of strings, whose order follows the hash seed."""

words = {f"word{i * 7919 % 3001}" for i in range(10000)}
print(sorted(words)[0], len(words))
