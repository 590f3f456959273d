import shutil
import subprocess
import uuid

from .home import PREFIX


class Release:
    """The staged program, copied to a folder of the user's."""

    def __init__(self, home, folder):
        self.home, self.folder, self.program = home, folder, folder / "bin/canary"
        shutil.copytree(PREFIX, folder)

    def change(self):
        """Make it another version."""
        (self.folder / "share/canary/release").write_text(uuid.uuid4().hex)
        return self

    def run(self, *args):
        done = subprocess.run([self.program, *args], env=self.home.env, cwd=self.home.project, capture_output=True,
                              text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
