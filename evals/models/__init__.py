"""The models that can be evaluated: a YAML entry each, over a few shared back ends."""

from functools import partial
from pathlib import Path

from kspeech.errors import BadInput
from kspeech.evals.models.interface import ModelEntry, ModelOptions, SpeechModel
from kspeech.evals.models.remote import RemoteModel
from kspeech.settings import bundled_names, config_path, look_up, read_config, validated
from kspeech.workers import Remote, Workers

BACKENDS = {
    "cascade": "kspeech.evals.models.cascade:Cascade",
    "python": "kspeech.evals.models.custom:PythonModel",
    "served": "kspeech.evals.models.served:ServedModel",
    "transformers": "kspeech.evals.models.native:NativeModel",
    "vllm": "kspeech.evals.models.vllm_engine:VllmModel",
}


def read_entry(name: str | Path) -> ModelEntry:
    values = read_config("models", name)
    if values.get("backend") == "python":
        # It loads the hub's client, which a served model has no use for.
        from kspeech.evals.models.custom import stated_by_class

        values = stated_by_class(str(values.get("model") or "")) | values
    return validated(ModelEntry, values, config_path("models", name))


def find_entry(name: str, *, served: bool) -> ModelEntry:
    """The entry for a bundled name or its hub id, a YAML file, `FILE.py:Class`, or any name that a server knows."""
    if name.lower() in bundled_names("models") or name.lower().endswith((".yaml", ".yml")):
        entry = read_entry(name)
    elif known := [entry for entry in map(read_entry, bundled_names("models")) if entry.model == name]:
        entry = known[0]
    elif served:
        return ModelEntry(name=name, backend="served", model=name, vision=True)
    elif ":" in name:
        from kspeech.evals.models.custom import entry_for_class

        return entry_for_class(name)
    else:
        return read_entry(name)
    return _through_server(entry) if served and entry.backend != "served" else entry


def _through_server(entry: ModelEntry) -> ModelEntry:
    if entry.backend in ("cascade", "python"):
        raise BadInput(
            f"The model '{entry.name}' runs in this process, so it takes no --base-url. "
            "To serve a judge, use --judge-base-url; to serve the cascade's text model, use a --profile."
        )
    # vLLM's `options` are for starting it. The transformers back end has none, so any there are for the server.
    options = {} if entry.backend == "vllm" else entry.options
    return entry.model_copy(update={"backend": "served", "options": options, "remote_code": False})


def with_weights(entry: ModelEntry, weights: str | None) -> ModelEntry:
    """The entry as `--weights` changes it. A user's class gets them as its argument `weights`."""
    if weights is None:
        return entry
    change = {"options": entry.options | {"weights": weights}} if entry.backend == "python" else {"model": weights}
    return entry.model_copy(update=change)


def open_model(entry: ModelEntry, model_options: ModelOptions, workers: Workers | None = None) -> SpeechModel:
    open_backend = partial(look_up(BACKENDS, entry.backend, "model back end"), entry, model_options)
    # The cascade's two engines go to the workers each by itself, through its profile.
    if workers and entry.backend != "cascade":
        remote = Remote(open_backend, workers, model_options.device)
        return RemoteModel(remote, shares_a_server=entry.backend == "served")
    model: SpeechModel = open_backend()
    return model
