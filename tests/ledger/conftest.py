import pytest
from keeping import CAST, Project, change


@pytest.fixture
def empty(tmp_path, chaiwen):
    return Project(tmp_path / "我的 书", chaiwen)


@pytest.fixture
def book(empty):
    """With one chapter, which introduces three people."""
    empty.commit(1, entities=CAST, present=["kuang", "lin", "zi"], changes=[change("kuang", "realm", None, "练气")])
    return empty
