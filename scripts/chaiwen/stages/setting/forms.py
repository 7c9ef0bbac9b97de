"""The world, its powers and its factions."""

from collections.abc import Container

from chaiwen.stages.forms import Cited, Form, Name, PointId, Text
from chaiwen.stages.opening import Impersonal


class Entry(Form):
    name: Name
    detail: Cited


def promotion(person: str) -> str:
    return f"{person}晋升为"


class Step(Form):
    person: Name
    rank: Name
    point: PointId

    def implied(self, field: str) -> str:
        return promotion(self.person) if field == "rank" else ""


class Power(Form):
    overview: Cited
    ranks: list[Entry]
    steps: list[Step]


class Edge(Form):
    """The protagonist's golden finger."""

    type: Name
    name: Name
    description: Cited
    mechanism: Cited
    limits: Text
    abilities: list[Cited]
    """Empty if it has been given but not yet used."""


class Faction(Form):
    name: Name
    type: Name
    people: list[Name]
    footing: Text | None = None
    stance: Cited
    relations: Text
    events: list[Cited]


class Setting(Form):
    type: Name
    background: Cited
    rules: list[Cited]
    special: list[Cited]
    power: Power | None = None
    places: list[Entry]
    edge: Edge | None = None
    factions: list[Faction]
    impersonal: Impersonal | None = None

    @property
    def ranks(self) -> list[str]:
        return [entry.name for entry in self.power.ranks] if self.power else []

    def without(self, names: Container[str]) -> "Setting":
        """With no place, rank, faction or member of these names."""
        factions = [
            faction.model_copy(update={"people": [name for name in faction.people if name not in names]})
            for faction in self.factions
            if faction.name not in names
        ]
        places = [place for place in self.places if place.name not in names]
        power = self.power and self.power.model_copy(
            update={"ranks": [rank for rank in self.power.ranks if rank.name not in names]}
        )
        return self.model_copy(update={"factions": factions, "places": places, "power": power})
