"""Stage 3: who is who. Code gathers names, counts and passages; a model judges which are one person."""

from chaiwen.stages.cast.forms import Alias, Identities
from chaiwen.stages.cast.job import cast_job
from chaiwen.stages.cast.merge import merge_cast
from chaiwen.stages.cast.person import UNRESOLVED, Person

__all__ = ["UNRESOLVED", "Alias", "Identities", "Person", "cast_job", "merge_cast"]
