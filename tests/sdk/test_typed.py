"""The typed accessors cover every documented key, and plugins that were written without them still work."""
import json
import re

from sdk_support import install_plugin, run_compiler, section
from support import Session

FLAGS = set(
    "replay network outside mid_turn error refused empty tool_call api_error interrupted sent_back partial "
    "window_guessed read_only can_refuse can_instruct background deletes truncated whole_file behind can_ask scan "
    "unattended timed_out only_comments".split()
)
NUMBERS = set("time tokens previous print window compact_at started now reset_at process turn subagent_edits".split())
LISTS = set("input changed_files todos standing_rules".split())
# The page names these among the keys of an event, but they are values of a key.
VALUES = set("person machine file hook record startup clear resume fork compact permission question green red user "
             "transcript".split())


def documented(heading, column):
    """Returns the names in one column of the tables in a section of plugin-abi.md."""
    names = set()
    for table in re.findall(r"(?:^\|.*\n)+", section("plugin-abi.md", heading), re.M):
        titles, _, *rows = ([cell.strip() for cell in line.split("|")] for line in table.splitlines())
        if column in titles:
            names.update(*(re.findall(r"`(\w+)`", row[titles.index(column)]) for row in rows))
    assert len(names) > 10
    return sorted(names)


def sample(key):
    """Returns a value for the key, as both JSON and TOML spell it."""
    return json.dumps(True if key in FLAGS else 7 if key in NUMBERS else [key] if key in LISTS else f"the {key}")


def detector(events, body):
    return f"""#include <canary/sdk.hpp>
        struct Reader : canary::typed::Detector {{
          static constexpr canary::About about{{.name = "reader", .events = "{events}", .subagents = true}};
          void handle() {{
            const canary::Ref fields = canary::table({{}});
            {body}
            report({{.code = "read", .fields = fields}});
          }}
        }};
        CANARY_PLUGIN(Reader)"""


def run_tests(home, cases):
    """Each case gives the keys of an event, facts about the session, and the fields that must be read from them."""
    tests = "".join(
        f"[[tests]]\nevents = [{{{event}}}]\nsession = {{{facts}}}\nexpect = [{{fields = {{{fields}}}}}]\n"
        for event, facts, fields in cases
    )
    home.configure(f"extends = 'none'\npipelines.a.detectors = ['reader']\n{tests}")
    done = home.run("test")
    assert f"{len(cases)} passed, 0 failed" in done.stdout, done.stdout + done.stderr


def test_each_key_of_an_event_or_session_has_a_function_that_reads_it(home):
    keys = {"agent", "time", "replay", *documented("Events", "Key"), *documented("Events", "Keys")}
    keys = sorted(keys - VALUES - {"calls", "health", "bash", "final"})
    facts = documented("Session", "Key")
    body = "".join(f'fields.set("event_{key}", event.{key}());\n' for key in keys)
    body += "".join(f'fields.set("session_{key}", session.{key}());\n' for key in facts)
    body += """fields.set("broken", event.health() == canary::Health::broken);
        for (const auto call : event.calls()) fields.field("results").push(call.text());
        fields.set("has_previous", event.previous().has_value());
        fields.set("as_bash", event.as_bash());
        fields.set("by_name", event["text"]);"""
    install_plugin(home, "reader", detector("summary", body))

    kind = "kind = 'summary'"
    cases = [(f"{kind}, {key} = {sample(key)}", "", f"event_{key} = {sample(key)}") for key in keys]
    cases += [(kind, f"{key} = {sample(key)}", f"session_{key} = {sample(key)}") for key in facts]
    cases += [
        (f"{kind}, health = 'broken'", "", "broken = true"),
        (f"{kind}, calls = [{{text = 'a'}}, {{text = 'b'}}]", "", "results = ['a', 'b']"),
        (f"{kind}, previous = 0, text = 'x'", "", "has_previous = true, by_name = 'x'"),
        (f"{kind}, target = 'a'", "", "as_bash = 'a'"),
        (f"{kind}, target = 'a', bash = 'b'", "", "as_bash = 'b'"),
        (kind, "", "has_previous = false, broken = false, event_error = false, event_text = '', event_tokens = 0"),
    ]
    run_tests(home, cases)


def test_each_kind_of_event_has_its_own_value(home):
    kinds = documented("Events", "Kind")
    body = "".join(f'if (event.kind() == Kind::{kind}) fields.field("is").push("{kind}");\n' for kind in kinds)
    body += """const canary::typed::Event later(canary::table({{"kind", "from_a_later_release"}}));
        fields.set("unknown", later.kind() == Kind::unknown);"""
    install_plugin(home, "reader", detector(" ".join(kinds), body))
    run_tests(home, [(f"kind = '{kind}'", "", f"is = ['{kind}'], unknown = true") for kind in kinds])


def test_each_key_of_a_finding_has_a_function_that_reads_it(home):
    keys = documented("Findings", "Key")
    reads = {key: f"finding.{key}()" for key in keys}
    reads |= {key: f"canary::typed::name_of(finding.{key}())" for key in ("severity", "audience", "action")}
    pairs = ", ".join(f'{{"{key}", {read}}}' for key, read in reads.items())
    install_plugin(home, "shower", f"""#include <canary/sdk.hpp>
        struct Shower : canary::typed::Sink {{
          static constexpr canary::About about{{.name = "shower", .speaks = true, .audience = "model"}};
          void deliver(canary::typed::Finding finding) {{ tell_user(canary::to_json(canary::table({{{pairs}}}))); }}
        }};
        CANARY_PLUGIN(Shower)""")
    finding = {
        "code": "c", "severity": "critical", "message": "m", "fields": {"n": 1}, "audience": "model",
        "action": "deny", "repeat": True, "priority": 7, "brief": "b", "topic": "t", "details": "d", "urgent": True,
    }
    home.configure(
        "extends = 'none'\npipelines.a = {detectors = ['script'], sinks = ['shower']}\n[detectors.script]\n"
        f"type = 'exec'\non = ['before_tool']\ncommand = ['/bin/echo', '{json.dumps({'findings': [finding]})}']"
    )
    assert json.loads(Session(home).before_tool().user) == finding | {"detector": "script"}


def test_a_misspelt_key_does_not_compile(home):
    def check(event, fact, finding, kind):
        body = f"""fields.set("a", event.{event}());
            fields.set("b", session.{fact}());
            fields.set("c", canary::typed::Finding(fields).{finding}());
            fields.set("d", event.kind() == Kind::{kind});"""
        return run_compiler(home, detector("reply", body), "-fsyntax-only")

    assert check("text", "project", "message", "reply").returncode == 0
    slips = ("txet", "projcet", "mesage", "repli")
    done = check(*slips)
    assert done.returncode != 0
    for slip in slips:
        assert re.search(f"error: .*{slip}", done.stderr)


def test_a_plugin_in_the_style_of_0_1_still_works(home):
    home.configure(
        "extends = 'none'\npipelines.a = {detectors = ['old'], sinks = ['system_message']}\n"
        "detectors.old.type = '@plugins/old_style.so'"
    )
    session = Session(home)
    said = [session.turn(reply).user for reply in ("So sorry.", "Done.", "sorry")]
    assert said == [f"canary: 1: So sorry. in {home.project}, 3", "", f"canary: 2: sorry in {home.project}, 3"]
