"""A second machine for scripts/determinism: a minimal Debian with this one's libraries and little else in common."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterable

CHECKOUT = Path(__file__).resolve().parent.parent

# In namespaces of its own, as the same user. The arguments are the root, the checkout and a command.
ENTER = """
root=$1 checkout=$2
shift 2
mount --bind "$root" "$root"
mkdir -p "$root"/{dev,mnt,proc,srv,sys} "$root$checkout"
for folder in /dev /sys "$checkout"; do
    mount --rbind "$folder" "$root$folder"
done
mount -t proc proc "$root/proc"
hostname a-second-machine
cd "$root"
pivot_root . mnt
ldconfig
cd /home/project
ulimit -n 700
ulimit -s 4096
ulimit -l 64
exec setpriv --inh-caps=-all --ambient-caps=-all setarch --uname-2.6 "$@"
"""


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True).stdout


def bootstrap(base: Path) -> None:
    """Unpacks the packages, which takes no privilege. Their scripts are not run."""
    if (base / "debootstrap").exists() and (base / "etc/passwd").exists():
        return
    if base.exists() and any(base.iterdir()):
        sys.exit(f"{base} is neither empty nor a whole second root")
    release = re.findall(r"^VERSION_CODENAME=(\w+)", Path("/etc/os-release").read_text(), re.MULTILINE)[0]
    debootstrap = ["fakeroot", "/usr/sbin/debootstrap", "--foreign", "--variant=minbase"]
    subprocess.run([*debootstrap, release, base], stdout=subprocess.DEVNULL, check=True)
    subprocess.run(["rm", "-r", "dev", "proc", "var/cache/apt"], cwd=base, check=True)
    (base / "etc/hostname").write_text("a-second-machine\n")
    for table in "group", "passwd":
        shutil.copy(base / f"usr/share/base-passwd/{table}.master", base / "etc" / table)


def files_of_packages(members: Iterable[str]) -> set[Path]:
    """All the files of the packages that have those. dpkg may know one by its name outside /usr."""
    paths = [str(Path(member).resolve()) for member in members]
    names = {name for path in paths for name in (path, path.removeprefix("/usr"))}
    owners = re.findall(r"^([\w.+:-]+): /", output_of("dpkg-query", "--search", *names), re.MULTILINE)
    listed = output_of("dpkg-query", "--listfiles", *set(owners)).splitlines()
    return {Path(line) for line in listed if re.match(r"/(?!\.$|usr/share/doc)", line)}


def copy_into(root: Path, path: Path) -> None:
    """Keeps a file's date of modification, as dpkg does."""
    copy = root / path.parent.resolve().relative_to("/") / path.name
    if not copy.parent.resolve().is_relative_to(root):
        sys.exit(f"{copy} leads out of the second root")
    copy.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink() or path.is_file():
        copy.unlink(missing_ok=True)
        shutil.copy2(path, copy, follow_symlinks=False)
    elif path.is_dir():
        copy.mkdir(exist_ok=True)


def is_library(path: str) -> bool:
    """Whether it is a program or a part of one. OpenSSL's settings are, since they load its modules."""
    return bool(re.search(r"/s?bin/|\.so(\.|$)|/perl|/python3|/locale/C\.utf8/|/openssl.*\.cnf$", path))


def assemble(root: Path, base: Path, tools: list[str], loaded: set[str]) -> None:
    """Copies `base`, and adds the `tools` and the libraries among what the workloads have `loaded` here."""
    shutil.copytree(base, root, symlinks=True)
    libraries = {*filter(is_library, loaded), *re.findall(r"(/\S+) \(0x", output_of("ldd", *tools))}
    files = {Path(path) for path in (*libraries, *tools)} | files_of_packages({*libraries, *tools})
    for folder in (path for path in libraries if path.endswith("/")):
        files.update(Path(folder).iterdir())
    for path in files:
        copy_into(root, path)


def entering(root: Path) -> list[str]:
    """What to put before a command so that it runs there, in /home/project."""
    namespaces = ["--map-current-user", "--keep-caps", "--mount", "--uts", "--pid", "--fork"]
    script = "PATH=$PATH:/usr/sbin" + ENTER
    return ["unshare", *namespaces, "bash", "-ec", script, "enter", str(root), str(CHECKOUT)]
