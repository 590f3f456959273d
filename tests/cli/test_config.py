import shutil

import pytest
from support import PLUGINS, PREFIX, Answer, Session

FAULTS = {
    "syntax": ("\n[detectors.prefix_canary\n", 2, "Fix the TOML"),
    "top-level key": ("\nheadles = true", 2, 'did you mean "headless"'),
    "key": ("[detectors.prefix_canary]\n\npatern = 'x'", 3, 'did you mean "pattern"'),
    "type of value": ("[detectors.prefix_canary]\nfailure_threshold = '2'", 2, "must be a whole number"),
    "range": ("[detectors.prefix_canary]\nfailure_threshold = 0", 2, "at least 1"),
    "not a number": ("[detectors.budget_levels]\nred = nan", 2, "must be a number"),
    "choice": ("[detectors.prefix_canary]\nauto_action = 'blok'", 2, 'did you mean "block"'),
    "pattern": ("[detectors.prefix_canary]\npattern = '('", 2, "not a valid pattern"),
    "extends": ("\nextends = 'defaults'", 2, 'did you mean "default"'),
    "section": ("\npipelines.x = 3", 2, "must be a table"),
    "list": ("[pipelines.x]\ndetectors = 'prefix_canary'", 2, "must be a list"),
    "missing plugin": ("[pipelines.x]\ndetectors = [\n'absent',\n]", 3, "put absent.so in"),
    "misspelt instance": ("[pipelines.x]\nsinks = ['desktp']", 2, 'did you mean "desktop"'),
    "misspelt type": ("[sinks.desktop]\ntype = 'notifysend'", 2, 'did you mean "notify_send"'),
    "missing path": ("[sinks.desktop]\ntype = './gone.so'", 2, "correct the path"),
    "not a library": ("[sinks.desktop]\ntype = './canary.toml'", 2, "rebuild or reinstall"),
    "ABI": ("[sinks.desktop]\ntype = '@plugins/future.so'", 2, "ABI 99"),
    "role": ("[pipelines.x]\ndetectors = ['handoff']", 2, "not a detector"),
    "system": ("[sinks.desktop.type]\nlinus = 'notify_send'", 2, 'did you mean "linux"'),
    "size": ("#" * (1 << 20) + "\n", 1, "limit of 1 MB"),
    "depth": ("a." * 100_000 + "b = 1", 1, "nested too deeply"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_told_once_with_file_line_and_fix_and_the_rest_runs(home, name):
    toml, line, fix = FAULTS[name]
    path = home.configure(toml)
    done = home.run("validate")
    assert done.returncode == 1 and done.stderr.startswith(f"{path}:{line}: ") and fix in done.stderr

    session = Session(home)
    assert session.hook("SessionEnd") == Answer()
    # A file that cannot be read may say how long to keep things.
    pruning = "\ncanary: until that is mended, canary deletes no old state or handoffs" * (name == "size")
    assert session.start().user == "canary: " + done.stderr.strip() + pruning
    assert session.prompt().user == ""
    assert "token is missing" in session.reply("No token.").user


def test_validate_reports_every_fault_and_touches_nothing(home):
    path = home.configure("window = 5\n[detectors.unlisted]\n[sinks.desktop]\nmin_severity = 'loud'")
    assert sorted(line.split(": ")[0] for line in home.run("validate", path).stderr.splitlines()) == [
        f"{path}:1",
        f"{path}:2",
        f"{path}:4",
    ]
    assert list(home.claude.iterdir()) == [path]


def test_validate_names_a_file_that_is_not_there(home):
    done = home.run("validate", "absent.toml")
    assert done.returncode == 1 and "absent.toml:1: there is no such file" in done.stderr


def test_the_default_is_valid_built_in_and_as_a_file(home):
    assert home.run("validate").returncode == home.run("validate", PREFIX / "share/canary/canary.toml").returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_config_as_windows_editors_save_it(home, session, encoding):
    (home.claude / "canary.toml").write_bytes("[detectors.budget_levels]\r\nyellow = 10\r\n".encode(encoding))
    assert "🟡" in session.fill(21_000)


def test_canary_config_wins_and_extends_none_starts_empty(home):
    home.configure("this is broken")
    (home.root / "other.toml").write_text('extends = "none"')
    assert Session(home, CANARY_CONFIG=str(home.root / "other.toml")).start() == Answer()


@pytest.mark.parametrize("table", ["pipelines.integrity", "detectors.secret_token", "sinks.additional_context"])
def test_enabled_false_switches_off_any_table(home, table):
    home.configure(f"[{table}]\nenabled = false")
    assert Session(home).start() == Answer()


def test_an_option_of_another_systems_plugin_is_no_fault(home):
    home.configure('[sinks.desktop]\nsound = "Glass"\ntype = { windows = "toast" }')
    assert home.run("validate").returncode == 0


def test_a_plugin_is_found_by_name_in_the_users_folder(home):
    (home.data / "plugins").mkdir(parents=True)
    shutil.copy(PLUGINS / "counter.so", home.data / "plugins")
    home.configure('[pipelines.mine]\ndetectors = ["counter"]\nsinks = ["system_message"]')
    assert Session(home).prompt().user == "canary: prompt 1"


@pytest.mark.parametrize(
    "key, meant", [("pipelines.integrety", "integrity"), ("sinks.dekstop", "desktop"), ("detectors.lops", "loops")]
)
def test_switching_off_a_misspelt_name_is_a_fault(home, key, meant):
    home.configure(f"{key}.enabled = false")
    assert f'{key} switches nothing off; did you mean "{meant}"?' in home.run("validate").stderr


def test_a_table_without_a_name_is_an_error_like_any_other(home):
    path = home.configure("\n[: [")
    assert f"{path}:2: " in home.run("validate").stderr


def test_validate_lists_problems_by_line(home):
    path = home.configure("sinks.desktop.stile = 1\ndetectors.loops.tims = 1" + "\n" * 8 + "headles = true")
    places = [line.split(": ")[0] for line in home.run("validate").stderr.splitlines()]
    assert places == [f"{path}:{line}" for line in (1, 2, 10)]
