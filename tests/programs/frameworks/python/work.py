def checksum():
    total = 0
    for _ in [None] * 10000:
        total ^= 1
    return total


def rows(count):
    return [{"name": f"row {i}", "cells": [i]} for i in range(count)]
