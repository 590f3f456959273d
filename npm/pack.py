"""Writes the npm packages: pack.py DIST TARGET PREFIX, where PREFIX holds canary as installed for TARGET.

DIST/npm gets a package with that program, and the main package, which finds the program and is also the Claude Code
plugin. DIST/marketplace offers that plugin. The package's name stands only in package.json, beside this file.
"""
import io
import json
import os
import sys
import tarfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
TARGETS = ("darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64")


def read(path: str) -> Json:
    return dict(json.loads((ROOT / path).read_text()))


def common_fields() -> Json:
    fields = read("npm/package.json") | {"version": read(".claude-plugin/plugin.json")["version"]}
    del fields["private"]  # It keeps the template itself from being published.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        fields["repository"] = {"type": "git", "url": f"git+https://github.com/{repository}.git"}
    return fields


def platform_manifest(target: str) -> Json:
    fields = common_fields()
    del fields["bin"], fields["engines"]
    system, processor = target.split("-")
    libc = {"libc": ["glibc"]} if system == "linux" else {}
    # The registry often takes a new name with "win32" in it for spam, unless it has a scope.
    return fields | {"name": f"@{fields['name']}/{target}", "os": [system], "cpu": [processor], **libc}


def main_manifest() -> Json:
    programs = map(platform_manifest, TARGETS)
    return common_fields() | {"optionalDependencies": {program["name"]: program["version"] for program in programs}}


def lock_file() -> Json:
    """Claude Code installs a plugin's dependencies only if the plugin has one.

    It is not named npm-shrinkwrap.json, for which npx would fetch every platform's program.
    """
    main = main_manifest()
    packages = {"": main}
    for program in map(platform_manifest, TARGETS):
        kept = {key: program[key] for key in ("version", "os", "cpu", "libc") if key in program}
        packages[f"node_modules/{program['name']}"] = kept | {"optional": True}
    return {"name": main["name"], "version": main["version"], "lockfileVersion": 3, "packages": packages}


def files_under(base: Path, *parts: str) -> dict[str, Path]:
    found = (path for part in parts for path in [base / part, *(base / part).rglob("*")])
    return {path.relative_to(base).as_posix(): path for path in found if path.is_file()}


def write_package(folder: Path, manifest: Json, files: dict[str, Path | Json]) -> None:
    stem = manifest["name"].removeprefix("@").replace("/", "-")
    with tarfile.open(folder / f"{stem}-{manifest['version']}.tgz", "w:gz") as archive:
        for name, source in sorted((files | {"package.json": manifest}).items()):
            content = source.read_bytes() if isinstance(source, Path) else json.dumps(source, indent=2).encode()
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(content), 0o755 if name.startswith("bin/") else 0o644
            archive.addfile(entry, io.BytesIO(content))


def write_marketplace(path: Path) -> None:
    main, marketplace = main_manifest(), read(".claude-plugin/marketplace.json")
    marketplace["plugins"][0]["source"] = {"source": "npm", "package": main["name"], "version": main["version"]}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(marketplace, indent=2) + "\n")


def pack(dist: Path, target: str, prefix: Path) -> None:
    folder = dist / "npm"
    folder.mkdir(parents=True, exist_ok=True)
    write_package(folder, platform_manifest(target), {**files_under(prefix, "."), **files_under(ROOT, "LICENSE")})

    plugin = files_under(ROOT, ".claude-plugin/plugin.json", "hooks/hooks.json", "hooks/canary.sh", "hooks/commands",
                         "hooks/mod")
    texts = files_under(ROOT, "LICENSE", "README.md")
    launcher, lock = ROOT / "npm/canary.js", lock_file()
    write_package(folder, main_manifest(), {**plugin, **texts, "bin/canary": launcher, "package-lock.json": lock})
    write_marketplace(dist / "marketplace/.claude-plugin/marketplace.json")


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[2] not in TARGETS:
        sys.exit(f"usage: pack.py DIST TARGET PREFIX, with a TARGET from {', '.join(TARGETS)}")
    pack(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
