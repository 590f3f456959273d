import pytest

ERROR = "error: the file has not been read yet"


def bash(command, result="same", error=False, **more):
    return "Bash", {"command": command, **more}, result, error


def screenshot(data):
    return "mcp__browser__shoot", {}, [{"type": "image", "source": {"type": "base64", "data": data}}], False


def warnings(session, calls):
    """The number of the call after which each warning came."""
    found = []
    for number, call in enumerate(calls, 1):
        session.write_call(*call)
        found += [number] * session.hook("PostToolBatch").user.count("🔁")
    return found


@pytest.mark.parametrize(
    "calls, expected",
    [
        ([bash("make", description=f"Try {n}") for n in range(20)], [3]),
        ([bash("a"), bash("b")] * 6, [6]),
        ([bash("a"), bash("b"), bash("c")] * 4, [9]),
        ([bash(f"try {n}", ERROR, True) for n in range(8)], [3]),
        ([call for n in range(5) for call in (bash("test", ERROR, True), bash(f"fix {n}"))], [5]),
        ([bash("a")] * 3 + [bash("b")] * 3, [3, 6]),
        ([bash("a", "x\ny"), bash("a", [{"type": "text", "text": text} for text in "xy"]), bash("a", "x\ny")], [3]),
        ([bash("a", ""), bash("a", None), bash("a", [])], [3]),
        ([screenshot(data) for data in ("AA", "AB", "AC", "AD", "AD", "AD")], [6]),
    ],
    ids=["repeat", "two", "three", "error", "failed fixes", "two loops", "shapes", "empty", "pictures"],
)
def test_a_loop_is_told_once_during_the_turn(session, calls, expected):
    assert warnings(session, calls) == expected


def test_a_call_that_the_user_rejected_does_not_count(session):
    assert warnings(session, [bash("rm x", "The user doesn't want to proceed with this tool use.", True)] * 6) == []


def test_a_batch_is_one_decision(session):
    session.write_calls(*[bash(f"edit {n}", ERROR, True) for n in range(5)])
    assert session.hook("PostToolBatch").user == ""


def test_only_a_persons_prompt_resets_it(session):
    for prompt in ("Again.", "Again.", "<task-notification>"):
        assert warnings(session, [bash("a")] * 2) == []
        session.prompt(prompt)
    assert warnings(session, [bash("a")]) == [1]


def test_a_subagents_loop_reaches_the_user_through_its_parent(session):
    main = session.transcript
    assert session.before_tool(agent_id="a1").user == ""
    session.transcript = main.with_suffix("") / "subagents/agent-a1.jsonl"
    session.transcript.parent.mkdir(parents=True)
    for _ in range(3):
        session.write_call(*bash("a"), isSidechain=True, agentId="a1")
    session.transcript = main
    assert session.before_tool(agent_id="a1").user == ""
    assert "A subagent looks stuck" in session.hook("PostToolBatch").user
