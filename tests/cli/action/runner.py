"""Runs a composite action as GitHub's runner would, with caches and artifacts in $STORE.

Usage: runner.py ACTION-FOLDER [INPUT=VALUE...]. Ends by printing the action's outputs.
With CANCEL_AT=ID, the job is cancelled as that step is due.
"""
import fnmatch
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

STORE = Path(os.environ["STORE"])
action = yaml.safe_load(Path(sys.argv[1], "action.yml").read_text(encoding="utf-8"))
context = {"github.token": "token"}


def evaluate(expression):
    if " && " in expression:
        return all(map(evaluate, expression.split(" && ")))
    if comparison := re.fullmatch(r"(\S+) ([=!])= '(.*)'", expression):
        return (evaluate(comparison[1]) == comparison[3]) == (comparison[2] == "=")
    if output := re.fullmatch(r"steps\.(\w+)\.outputs\.[\w-]+", expression):
        assert output[1] in (step.get("id") for step in action["runs"]["steps"])
        return context.get(expression, "")
    return context[expression]


def expand(text):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: evaluate(match[1]), str(text))


def expand_all(mapping):
    return {key.replace("-", "_"): expand(value) for key, value in mapping.items()}


def cache_folder(scope, path):
    """A cache belongs to a ref, and is found only for the path that it was saved from."""
    return STORE / "caches" / scope / hashlib.sha256(path.encode()).hexdigest()[:8]


def restore(path, key, restore_keys=""):
    for scope in os.environ["GITHUB_REF"], "refs/heads/main":
        saved = sorted(cache_folder(scope, path).glob("*"), key=lambda cache: -cache.stat().st_ctime_ns)
        found = [cache for cache in saved if cache.name == key]
        for prefix in key, *restore_keys.splitlines():
            found += [cache for cache in saved if cache.name.startswith(prefix)]
        if found:
            shutil.copytree(found[0], path, symlinks=True, dirs_exist_ok=True)
            return {"cache-hit": str(found[0].name == key).lower()}
    return {}


def save(path, key):
    assert len(key) <= 512 and "," not in key
    shutil.copytree(path, cache_folder(os.environ["GITHUB_REF"], path) / key, symlinks=True)
    return {}


def upload(name, path, overwrite):
    if overwrite == "True":
        shutil.rmtree(STORE / "artifacts" / name, ignore_errors=True)
    shutil.copytree(path, STORE / "artifacts" / name)
    return {"artifact-url": f"{os.environ['GITHUB_SERVER_URL']}/artifacts/{name}"}


def download(pattern, path, merge_multiple):
    for artifact in STORE.glob("artifacts/*"):
        if fnmatch.fnmatch(artifact.name, pattern):
            target = path if merge_multiple == "True" else Path(path, artifact.name)
            shutil.copytree(artifact, target, dirs_exist_ok=True)
    return {}


def run(step):
    """Returns the step's status and outputs."""
    assert "${{" not in step["run"], "an expression in a script is code"
    with tempfile.NamedTemporaryFile("r") as outputs, tempfile.NamedTemporaryFile("r") as paths:
        variables = {**os.environ, **expand_all(step["env"]), "GITHUB_ACTION_PATH": sys.argv[1],
                     "GITHUB_OUTPUT": outputs.name, "GITHUB_PATH": paths.name}
        status = subprocess.call([step["shell"], "-eo", "pipefail", "-c", step["run"]], env=variables)
        os.environ["PATH"] = ":".join([*paths.read().splitlines(), os.environ["PATH"]])
        return status, dict(line.split("=", 1) for line in outputs.read().splitlines())


USES = {"actions/cache/restore": restore, "actions/cache/save": save,
        "actions/upload-artifact": upload, "actions/download-artifact": download}

given = dict(word.split("=", 1) for word in sys.argv[2:])
for name, declaration in action["inputs"].items():
    context[f"inputs.{name}"] = given.pop(name, expand(declaration["default"]))
assert not given, given

failure = 0
for step in action["runs"]["steps"]:
    condition = step.get("if")
    if step.get("id", "") == os.environ.get("CANCEL_AT"):
        failure = 1
    if condition != "always()" and (failure or condition and not evaluate(condition)):
        continue
    if "uses" in step:
        status, results = 0, USES[step["uses"].split("@")[0]](**expand_all(step["with"]))
    else:
        status, results = run(step)
    failure = failure or status
    context.update({f"steps.{step.get('id')}.outputs.{key}": results[key] for key in results})

for name, declaration in action["outputs"].items():
    print(f"{name}={expand(declaration['value'])}")
sys.exit(failure)
