import fcntl
import os
import pty
import select
import shutil
import subprocess
import termios

import pytest
from support import PREFIX, wait_for


def test_version_and_a_slip_in_a_command(home):
    assert home.succeed("--version").startswith("canary 0.")
    done = home.run("stauts")
    assert done.returncode == 2 and 'did you mean "status"' in done.stderr


# How each starts, loads the completions, and makes `canary` write its arguments down.
SHELLS = {
    "bash": ("--norc", '. "$SHARE/bash-completion/completions/canary.bash"; canary() { echo "$*" >>said; }'),
    "zsh": ("-f", 'fpath+=("$SHARE/zsh/vendor-completions"); autoload compinit; compinit -uD; '
                  'canary() { echo "$*" >>said; }'),
    "fish": ("-N", 'source "$SHARE/fish/vendor_completions.d/canary.fish"; function canary; echo "$argv" >>said; end'),
}
COMPLETED = {
    "statusl": "statusline",
    "daemon re": "daemon restart",
    "install --no-i": "install --no-instruction",
    "install --mode ho": "install --mode hooks",
    "install --mode daemon --dr": "install --mode daemon --dry-run",
    "install --mode daemon rest": "install --mode daemon rest",
    "install --mode --ye": "install --mode --ye",
    "install --pattern --ye": "install --pattern --ye",
    "install bot": "install bot",
    "scan lo": "scan long.jsonl",
    "scan --html lo": "scan --html long.jsonl",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(home, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    flag, setup = SHELLS[shell]
    # fish offers flags for any word that starts with a dash.
    cases = {typed: done for typed, done in COMPLETED.items() if shell != "fish" or not typed.endswith("--ye")}
    (home.project / "long.jsonl").touch()
    env = home.env | {"SHARE": str(PREFIX / "share"), "TERM": "xterm", "PATH": os.environ["PATH"]}
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        [shell, flag, "-i"], env=env, cwd=home.project, stdin=terminal, stdout=terminal, stderr=terminal,
        start_new_session=True, preexec_fn=lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY)
    ) as run:
        try:
            os.write(keyboard, "".join([f"{setup}\n", *(f"canary {typed}\t\n" for typed in cases)]).encode())

            def all_said():
                while select.select([keyboard], [], [], 0)[0]:
                    os.read(keyboard, 4096)
                said = home.project / "said"
                return said.exists() and said.read_text().count("\n") == len(cases)

            wait_for(all_said)
        finally:
            run.kill()
            os.close(keyboard)
            os.close(terminal)
    assert (home.project / "said").read_text().splitlines() == list(cases.values())


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
def test_the_man_page_renders_without_a_warning():
    done = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbu", PREFIX / "share/man/man1/canary.1"],
        capture_output=True,
        text=True,
    )
    assert done.stderr == "" and "canary install" in done.stdout and "--mode: hooks | daemon | both" in done.stdout
