"""Reads the manual, so that tests can try its examples and follow its links."""
import re
import subprocess
from pathlib import Path

from .home import CANARY

DOCS = Path(__file__).parents[2] / "docs"
FENCED = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.M | re.S)


def anchor_of(heading):
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


def sections(page):
    """Maps each heading's anchor to the fenced blocks under it, each a (language, text)."""
    found, blocks = {}, []
    for match in re.finditer(FENCED.pattern + r"|^#+ ([^\n]*)", page.read_text(), FENCED.flags):
        language, text, heading = match.groups()
        if heading is None:
            blocks.append((language, text))
        else:
            blocks = found.setdefault(anchor_of(heading), [])
    return found


def links(page):
    """The relative links and images of a page, each a (file, anchor)."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    targets = [target.partition("#") for target in re.findall(r"\]\(([^)\s]+)\)", prose) if "://" not in target]
    return [(page.parent / path if path else page, anchor) for path, _, anchor in targets]


def shell(script, folder, env):
    env = env | {"PATH": f"{CANARY.parent}:/usr/bin:/bin:/opt/homebrew/bin:/usr/local/bin"}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def follow_the_guide(folder, env):
    """Runs the shell blocks of guides/write-a-detector.md, word for word."""
    folder.mkdir()
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "guides/write-a-detector.md").read_text(), re.S)
    return shell("".join(blocks), folder, env)
