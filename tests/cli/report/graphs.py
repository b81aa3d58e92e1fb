"""Lists the flame graphs of a gate's page: benchmark, both totals, and the frame that changed most."""

import html
import json
import pathlib
import re
import sys

for section in pathlib.Path(sys.argv[1]).read_text("utf-8").split("<h3 ")[1:]:
    name = html.unescape(re.search(">(.*?)</h3>", section)[1])
    for text in re.findall('<script type="application/json">(.*?)</script>', section, re.S):
        data = json.loads(text)
        graph = data["graph"]
        changes = [after - before for before, after in zip(graph["base"], graph["self"])]
        most = max(changes, key=abs)
        frame = data["frames"][graph["frame"][changes.index(most)]]["name"]
        print(name, sum(graph["base"]), sum(graph["self"]), f"{frame} {most:+}", sep="\t")
