"""The models that can be compared."""

from dragoman_models.catalogue import Kind
from dragoman_models.choice import installed_route
from dragoman_models.hardware import can_run_llms
from dragoman_models.installed import installed_models


def installed_entrants(source: str, target: str) -> list[tuple[str, ...]]:
    """List the installed models for the pair."""
    route = tuple(model.id for model in installed_route(source, target))
    direct = [(model.id,) for model in installed_models(Kind.NMT) if model.translates(source, target)]
    llms = installed_models(Kind.LLM) if can_run_llms() else []
    speaking = [(model.id,) for model in llms if not model.targets or model.translates(source, target)]
    return list(dict.fromkeys(filter(None, [route, *direct, *speaking])))
