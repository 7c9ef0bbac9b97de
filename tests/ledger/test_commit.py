import json
import os
import random
import sys
from copy import deepcopy

import jsonschema
import pytest
import yaml
from keeping import CAST, PROSE, change, event, obtains, parts, person

from chaiwen.ledger import commits, schema
from chaiwen.ledger.home import PROJECTIONS, RUNS, Refusal
from chaiwen.ledger.shape import faults_in
from chaiwen.ledger.written import faults_of
from making import LAUNCHER, run
from standin.client import ROOT

LOOP = event("open_loop_created", "bell", content="井底的钟是谁敲的", urgency=100)
FULL = {
    "events": [
        LOOP,
        obtains("kuang"),
        event("character_state_changed", "lin", field="location.current", old=None, new="渡口"),
        event("relationship_changed", "lin", to_entity="kuang", relationship_type="师徒"),
        event("world_rule_revealed", "ranks", rule_content="筑基之后是金丹"),
        event("power_breakthrough", "zi", old="筑基", new="金丹"),
        event("promise_created", "ferry", content="再进渡口"),
        event("promise_paid_off", "ferry", content="进了渡口"),
    ],
    "changes": [change("kuang", "realm", "练气", "筑基")],
    "entities": [person("lin", payload={"tier": "重要"})],
    "present": ["kuang", "lin"],
    "seen": [{"id": "kuang", "type": "角色", "mentions": ["邝木头"], "confidence": 0.9}],
}


def test_a_chapter_reaches_every_query(book):
    outcome = book.commit(2, **FULL)
    assert (outcome["status"], outcome["findings"], outcome["warnings"]) == ("accepted", [], [])
    hero, other = book("index", "get-core-entities")
    assert hero == {
        "id": "kuang",
        "type": "角色",
        "canonical_name": "邝青石",
        "tier": "核心",
        "current_json": {"realm": "筑基"},
        "first_appearance": 1,
        "last_appearance": 2,
        "is_protagonist": True,
    }
    assert (other["tier"], other["current_json"]) == ("重要", {"location": {"current": "渡口"}})
    assert len(book("index", "get-core-entities", "--all")) == 4
    assert book("index", "recent-appearances", "--limit", 1) == [{"entity_id": "kuang", "last_chapter": 2, "total": 2}]
    assert book("index", "get-aliases", "--entity", "kuang") == {"entity": "kuang", "aliases": ["邝木头", "邝青石"]}
    assert book("index", "get-by-alias", "--alias", "邝木头") == [hero]
    assert [book.state("kuang", "--at", n) for n in (0, 1, 2)] == [{}, {"realm": "练气"}, {"realm": "筑基"}]
    assert (book.state("dao"), book.state("zi")) == ({"owner": "kuang"}, {"realm": "金丹"})
    assert [(o["content"], o["planted_chapter"], o["line"]) for o in book("index", "open-loops")] == [
        ("井底的钟是谁敲的", 2, 4)
    ]
    memory = book("index", "memory")
    assert (memory["rules"][0]["line"], memory["relationships"][0]["relationship_type"]) == (3, "师徒")
    assert book("index", "memory", "--at", 1)["rules"] == []
    assert [(hit["chapter"], hit["line"]) for hit in book("index", "search", "--query", "钟 井底")] == [(2, 4), (1, 4)]
    assert book("index", "search", "--query", "钟 %' OR 1") == []
    for query in (["get-aliases", "--entity"], ["get-state", "--entity"], ["get-by-alias", "--alias"]):
        assert book("index", *query, "nobody", status=1)["code"] == "NOT_FOUND"


def test_the_summary_has_the_front_matter_whichever_way_it_was_given(book):
    page = '---\nchapter: 0002\ntime: "次日: 晨"\nhook_type: "危机钩"\nhook_strength: strong\n---\n'
    page += "## 剧情摘要\n过河。\n## 伏笔\n- [埋设] 敲钟的人\n## 承接点\n天亮了\n"
    plain = {"summary_text": "过河。", "time": "次日: 晨", "hook_type": "危机钩", "hook_strength": "strong"}
    for given in ({"summary_text": page}, plain | {"handoff": "天亮了"}):
        book.commit(2, events=[LOOP], changes=FULL["changes"], present=["kuang"], **given)
        _, front, body = (book.root / PROJECTIONS / "summaries/ch0002.md").read_text("utf-8").split("---\n")
        assert yaml.load(front, yaml.BaseLoader) == {
            "chapter": "0002",
            "time": "次日: 晨",
            "location": "渡口",
            "characters": ["邝青石"],
            "state_changes": ["邝青石: 练气→筑基"],
            "hook_type": "危机钩",
            "hook_strength": "strong",
        }
        assert body == "## 剧情摘要\n过河。\n## 伏笔\n- [埋设] 井底的钟是谁敲的\n## 承接点\n天亮了\n"


def test_revising_an_old_chapter_leaves_the_present_and_keeps_its_cast(book):
    book.commit(2, **FULL)
    book.commit(1, present=["kuang", "zi"], changes=[change("kuang", "realm", None, "练气")])
    state = json.loads((book.root / PROJECTIONS / "state.json").read_bytes())
    assert state["progress"]["current_chapter"] == 2
    assert state["protagonist_state"] == {"realm": "筑基", "entity_id": "kuang", "name": "邝青石"}


@pytest.mark.parametrize("why", [{"pending": ["那人"]}, {"missed": ["过河"]}, {}])
def test_a_rejected_commit_is_kept_and_displaces_nothing(book, why):
    before = book.projections([("held", "signature")])
    book.put(parts(1, changes=[change("kuang", "realm", None, "金丹")], **why))
    book.put({"review": {"blocking_count": 0 if why else 2}})
    error = book("chapter-commit", "--chapter", 1, "--review-result", ".webnovel/tmp/review.json", status=1)
    assert (error["code"], error["run"]["status"], error["run"]["needs_user_action"]) == ("REJECTED", "partial", True)
    assert book.projections([("held", "signature")]) == before
    assert [name.split("-")[2] for name in commits.listing(book.root)] == ["accepted", "rejected"]
    assert book("preflight")["rejected"][0]["chapter"] == 1


@pytest.mark.parametrize(
    ("content", "field"),
    [
        ({"events": [LOOP | {"chapter": 3}]}, "accepted_events[0].chapter"),
        ({"changes": [{"entity_id": "kuang", "field": "realm", "old": "练气"}]}, "state_deltas[0].new"),
        ({"events": [LOOP | {"event_id": "a"}] * 2}, "accepted_events[1].event_id"),
        ({"changes": [change("nobody", "realm", None, "练气")]}, "state_deltas[0].entity_id"),
        ({"seen": [{"id": "nobody"}]}, "entities_appeared[0].id"),
        ({"events": [event("power_breakthrough", "邝青石")]}, "accepted_events[0].subject"),
        ({"events": [obtains("nobody") | {"subject": "dao"}]}, "accepted_events[0].payload.owner"),
        ({"events": [event("open_loop_created", "bell")]}, "accepted_events[0].payload.content"),
        ({"events": [event("wedding", "kuang")]}, "accepted_events[0].event_type"),
        ({"entities": [{"entity_id": "new", "payload": {"name": "渡口"}}]}, "entity_deltas[0].entity_type"),
        ({"entities": [{"entity_id": "new", "entity_type": "地点"}]}, "entity_deltas[0].payload.name"),
        ({"summary_text": "过河。\n- [埋设] 敲钟的人"}, "summary_text"),
        ({"scenes": None}, "scenes"),
    ],
)
def test_a_malformed_artifact_is_refused_whole_naming_the_field(book, content, field):
    before = book.projections()
    error = book.commit(2, status=1, **content)
    assert (error["code"], error["run"]["status"]) == ("INVALID_ARTIFACT", "failed")
    assert [fault.partition("：")[0] for fault in error["faults"]] == [field]
    assert (book.projections(), len(commits.listing(book.root))) == (before, 1)


@pytest.mark.parametrize(
    "text", ["", '{"a": ', "[1, 2]", '{"a": NaN}', '{"a": 1, "a": 2}', '"\\ud83d"', '{"层": ' * 9_999]
)
def test_a_file_that_is_no_artifact_is_refused(book, text):
    (book.root / ".webnovel/tmp/extraction_result.json").write_bytes(text.encode())
    assert book("chapter-commit", "--chapter", 1, status=1)["code"] == "INVALID_ARTIFACT"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_other_spellings_and_encodings_give_the_same_ledger(book, encoding):
    book.commit(2, **FULL)
    of_the_files = [("held", "signature"), ("chapters", "name"), ("chapters", "stamp")]
    before, path = book.projections(of_the_files), book.root / ".webnovel/tmp"
    text = (path / "extraction_result.json").read_text("utf-8").replace(": 100", ': "high"')
    words = "field field_path old from new new_value event_type type entity_type type subject entity_id owner holder "
    words += "content description rule_content rule relationship_type relation_type index scene_index "
    words += "character_state_changed state_changed relationship_changed relationship_change artifact_obtained "
    words += "item_obtained world_rule_revealed rule_revealed power_breakthrough breakthrough open_loop_created "
    words += "open_loop promise_paid_off promise_fulfilled"
    for ours, theirs in zip(words.split()[::2], words.split()[1::2], strict=True):
        assert f'"{ours}"' in text
        text = text.replace(f'"{ours}"', f'"{theirs}"')
    text = text.replace('"name": "蔺', '"canonical_name": "蔺').replace('"entity_id": "lin", "a', '"id": "lin", "a')
    (path / "extraction_result.json").write_bytes(text.encode(encoding.replace("gb18030", "utf-8")))
    book.write(2).write_bytes(PROSE.replace("\n", "\r\n").encode(encoding))
    book("chapter-commit", "--chapter", 2)
    assert book.projections(of_the_files) == before


def test_mentions_become_aliases_by_confidence_and_by_the_prose(book):
    said = [("邝木头", 0.81), ("他", 1), ("师父", 1), ("邝大侠", 1), ("半仙", 0.8), ("小满", 0.4)]
    outcome = book.commit(2, seen=[{"id": "kuang", "mentions": [word], "confidence": sure} for word, sure in said])
    assert book("index", "get-aliases", "--entity", "kuang")["aliases"] == ["邝木头", "邝青石"]
    assert [word for word, _ in said if f"「{word}」" in "".join(outcome["warnings"])] == ["邝大侠", "半仙", "小满"]
    assert outcome["run"]["auto_handled"] == ["采用了别名「邝木头」"]


def test_what_the_prose_does_not_say_is_warned_of(book):
    changes = [change("kuang", "realm", None, "元婴"), change("kuang", "欠款", None, "三百两"), change("he", "a", 1, 2)]
    loop = event("open_loop_created", "x", content="皇宫藏着前朝玉玺")
    outcome = book.commit(2, changes=changes, events=[loop], entities=[person("he", "何九")])
    for word, warning in zip(("元婴", "三百两", "何九", "玉玺"), outcome["warnings"], strict=True):
        assert word in warning


def test_a_sure_appearance_introduces_someone_whom_the_prose_names(empty):
    seen = {"id": "kuang", "type": "角色", "mentions": ["他", "邝青石"], "confidence": 0.95}
    changes = [change("kuang", "realm", "练气", "筑基")]
    for doubt in ({"confidence": 0.8}, {"mentions": ["他"]}, {"mentions": ["何九"]}, {"type": "人"}):
        assert empty.commit(1, status=1, seen=[seen | doubt], changes=changes)["code"] == "INVALID_ARTIFACT"
    empty.put(parts(1, seen=[seen], changes=changes))
    assert faults_of(empty.root / ".webnovel/tmp/extraction_result.json") == []
    assert "邝青石" in empty("chapter-commit", "--chapter", 1)["warnings"][0]
    assert empty("index", "get-by-alias", "--alias", "邝青石")[0]["current_json"] == {"realm": "筑基"}
    assert empty.commit(2, status=1, seen=[seen | {"id": "typo"}])["code"] == "INVALID_ARTIFACT"


def test_a_breakthrough_raises_the_rank_where_the_book_keeps_it(book):
    book.commit(2, changes=[change("lin", "power.realm", None, "练气")])
    book.commit(3, events=[event("power_breakthrough", "lin", old="练气", new="筑基")])
    assert book.state("lin") == {"power": {"realm": "筑基"}}


def test_an_event_that_goes_on_from_a_delta_counts(book):
    steps = [{"field": "realm", "old": old, "new": new} for old, new in (("练气", "筑基"), ("筑基", "金丹"))]
    events = [event("character_state_changed", "kuang", **step) for step in steps]
    assert book.commit(2, changes=[change("kuang", **steps[0])], events=events)["findings"] == []
    assert book.state("kuang") == {"realm": "金丹"}


def test_threads_under_a_person_s_name_stay_apart_and_close_by_kind(book):
    kinds = {"井底的钟": "open_loop_created", "断水刀": "open_loop_created", "再进渡口": "promise_created"}
    book.commit(2, events=[event(kind, "邝青石", content=content) for content, kind in kinds.items()])
    book.commit(3, events=[event("promise_paid_off", "邝青石")])
    assert [loop["content"] for loop in book("index", "open-loops")] == ["井底的钟", "断水刀"]


@pytest.mark.parametrize(
    ("said", "due"),
    [({"urgency": "紧急"}, 22), ({"expected_payoff": "三章之内"}, 5), ({"expected_payoff": "第十五章"}, 15)],
)
def test_a_loop_falls_due_as_it_is_said_in_chinese(book, said, due):
    book.commit(2, events=[event("open_loop_created", "bell", content="井底的钟", **said)])
    assert book("index", "open-loops")[0]["due_chapter"] == due


def test_a_payoff_in_the_summary_needs_its_event_and_shows_the_loop_s_words(book):
    book.commit(2, events=[LOOP])
    told = {"summary_text": "过河。\n## 伏笔\n- [回收] 敲钟的人"}
    assert "敲钟的人" in book.commit(3, **told)["warnings"][0]
    assert book.commit(3, events=[event("open_loop_closed", "bell")], **told)["warnings"] == []
    book.commit(2, events=[event("open_loop_created", "bell", content="那口钟")])
    assert "- [回收] 那口钟\n" in (book.root / PROJECTIONS / "summaries/ch0003.md").read_text("utf-8")


def test_a_file_with_no_chapter_number_is_pointed_out(book):
    (book.root / "正文/0002-过河.md").write_text(PROSE, encoding="utf-8")
    assert book("preflight")["unnumbered_files"] == ["正文/0002-过河.md"]
    assert book("init")["chapters"] == ["1"]


def test_run_signals_are_logged(book):
    book("chapter-commit", "--chapter", 1, "--duration-ms", 31_000, "--retries", 1)
    first, second = map(json.loads, (book.root / RUNS).read_text("utf-8").splitlines())
    assert (first["status"], first["problems"], first["needs_user_action"]) == ("completed", [], False)
    assert sorted(first["outputs"]) == sorted(f"{name}.json" for name in schema.SCHEMAS)
    assert (second["duration_ms"], second["auto_handled"]) == (31_000, ["重做了 1 次"])
    assert "30 秒" in second["problems"][0]


@pytest.mark.parametrize("name", ["第2章.md", "第002章 过河.txt", "第1卷/第0002章-过河.md", "第一卷/第二章.MD"])
def test_prose_is_found_under_the_usual_names(book, name):
    book.put(parts(2))
    assert book("chapter-commit", "--chapter", 2, status=1)["code"] == "NOT_FOUND"
    (book.root / "正文" / name).parent.mkdir(exist_ok=True)
    (book.root / "正文" / name).write_text(PROSE, encoding="utf-8")
    book("chapter-commit", "--chapter", 2)
    other = book.write(2)
    assert book("chapter-commit", "--chapter", 2, status=1)["code"] == "AMBIGUOUS"
    book("chapter-commit", "--chapter", 2, "--chapter-file", other)
    assert book("chapter-commit", "--chapter", 1, "--chapter-file", other, status=1)["code"] == "WRONG_CHAPTER"


def test_a_mistyped_root_finds_no_other_book(book, chaiwen, monkeypatch):
    monkeypatch.chdir(book.root)
    assert chaiwen("preflight")[0] == 0
    for root in ("正文", "typo", ""):
        status, printed = chaiwen("--project-root", root, "index", "open-loops")
        assert (status, json.loads(printed)["error"]["code"]) == (1, "NOT_FOUND")


def test_init_makes_a_ledger_only_in_a_book_s_folder_or_an_empty_one(book, chaiwen, tmp_path):
    (book.root / "正文/第2卷").mkdir()
    (tmp_path / "新书").mkdir()
    before = set(tmp_path.rglob("*"))
    for root in (tmp_path / "我的书", tmp_path, book.root / "正文", book.root / "正文/第2卷", book.write(1)):
        status, printed = chaiwen("--project-root", root, "init")
        assert (status, json.loads(printed)["error"]["code"]) == (1, "NOT_FOUND")
    assert set(tmp_path.rglob("*")) == before
    assert chaiwen("--project-root", "新书", "init")[0] == chaiwen("--project-root", "新书", "preflight")[0] == 0
    assert (tmp_path / "新书/正文").is_dir()


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        (["index", "get-core-entities"], {"filelock", "opencc", "chardet"}),
        (["preflight"], {"chardet"}),
        (["chapter-commit", "--chapter", 1], set()),
    ],
)
def test_commits_and_queries_import_nothing_heavy(book, command, unwanted):
    env = os.environ | {"CHAIWEN_PYTHON": sys.executable, "PYTHONPROFILEIMPORTTIME": "1"}
    done = run(*command, env=env, cwd=book.root, command=LAUNCHER)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "sqlite3" in imported) == (0, True)
    assert not imported & {"pydantic", "jinja2", "yaml", "jsonschema", "numpy", *unwanted}


@pytest.mark.parametrize("name", schema.SCHEMAS)
def test_the_published_schemas_are_the_code_s(name):
    text = (ROOT / "schemas" / f"{name}.schema.json").read_text("utf-8")
    assert text == schema.published(name)
    jsonschema.Draft202012Validator.check_schema(json.loads(text))


def damaged(rng, value):
    value, places = deepcopy(value), []

    def collect(node):
        for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
            places.append((node, key))
            collect(node[key])

    collect(value)
    node, key = rng.choice(places)
    node[key] = rng.choice([None, "", " ", "a..b", "x", -1, 0.5, 10**30, True, [], [1], {}, {"a": {}}])
    if rng.random() < 0.2:
        del node[key]
    return value


def test_damaged_artifacts_are_judged_as_jsonschema_judges_them_and_never_crash(book):
    rng, whole, verdicts = random.Random(7), parts(2, **FULL | {"entities": CAST}), set()
    rules = schema.SCHEMAS[schema.EXTRACTION]
    for _ in range(150):
        extraction = damaged(rng, whole[schema.EXTRACTION])
        assert jsonschema.Draft202012Validator(rules).is_valid(extraction) != any(faults_in(extraction, rules))
        try:
            verdicts.add(book.store(2, whole | {schema.EXTRACTION: extraction})["status"])
        except Refusal as refusal:
            verdicts.add(refusal.code)
    assert verdicts == {"accepted", "INVALID_ARTIFACT"}
