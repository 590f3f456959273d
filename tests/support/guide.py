"""Reads the manual, so that tests can try its examples and follow its links."""
import os
import re
import subprocess
from contextlib import contextmanager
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


@contextmanager
def keyboard(typed):
    """A terminal for a program's input, in which this has been typed."""
    keys, terminal = os.openpty()
    os.write(keys, typed.encode())
    try:
        yield terminal
    finally:
        os.close(keys)
        os.close(terminal)


def shell(script, folder, env, stdin=None):
    env = env | {"PATH": f"{CANARY.parent}:/usr/bin:/bin:/opt/homebrew/bin:/usr/local/bin"}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, stdin=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def follow_the_guide(folder, env):
    """Runs the shell blocks of guides/write-a-detector.md, word for word."""
    folder.mkdir()
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "guides/write-a-detector.md").read_text(), re.S)
    return shell("".join(blocks), folder, env)


def sharing_step(anchor, folder, env):
    """Runs a section of guides/share-a-detector.md word for word, as a person who answers yes."""
    blocks = sections(DOCS / "guides/share-a-detector.md")[anchor]
    author = {f"GIT_{role}_{key}": "a@example.com" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    with keyboard("y\n" * 3) as terminal:
        return shell("".join(text for language, text in blocks if language == "sh"), folder, env | author, terminal)


def share_by_the_guide(author, env):
    """An author with a home of their own publishes a detector, and the user of `env` adds it. Gives its URL."""
    author.mkdir()
    sharing_step("publish-it", author, {"HOME": str(author), "CLAUDE_CONFIG_DIR": str(author / ".claude")})
    url = (author / "apology").as_uri()
    assert "Added apology" in sharing_step("add-it", env["HOME"], env | {"URL": url})
    return url
