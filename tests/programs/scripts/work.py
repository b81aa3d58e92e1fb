"""
def parse(): only the text of a definition.
"""
import sys


class Parser:
    def parse(self, depth, rounds):
        total = 0
        for i in range(rounds):
            total += i
        return descend(self, depth, rounds) if depth else total


def descend(parser,
depth, rounds):
    def nested():
        return parser.parse(depth - 1, rounds)

    return nested()


def steady():
    return sorted(range(2000), key=lambda value: -value)


Parser().parse(3, int(sys.argv[1]))
steady()
