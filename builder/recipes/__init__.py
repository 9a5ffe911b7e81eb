"""One recipe for each name that `kspeech build --bench` takes."""

from kspeech.builder.recipes.request import BuildRequest, BuildResult, Recipe
from kspeech.errors import BadInput
from kspeech.settings import look_up

RECIPES = {
    "samples": "kspeech.builder.recipes.samples:build",
    "kmmau": "kspeech.builder.recipes.kmmau:build",
    "kvoicebench": "kspeech.builder.recipes.transfer:build",
    "kopenaudiobench": "kspeech.builder.recipes.transfer:build",
    "kifeval": "kspeech.builder.recipes.kifeval:build",
    "click": "kspeech.builder.recipes.exams:build",
    "kmmlu": "kspeech.builder.recipes.exams:build",
    "haerae": "kspeech.builder.recipes.exams:build",
    "kmmmu": "kspeech.builder.recipes.exams:build",
    "konet": "kspeech.builder.recipes.exams:build",
}

_EXAMS = ("click", "kmmlu", "haerae", "kmmmu", "konet")
# The options that only some recipes have a use for, by their names in the request and on the command line.
_ONLY_FOR = {
    ("corpora", "--corpus"): ("kmmau",),
    ("english_corpora", "--english-corpus"): ("kmmau",),
    ("source", "--source"): ("kvoicebench", "kopenaudiobench", "kifeval", *_EXAMS),
    ("spoken", "--spoken"): _EXAMS,
    ("chain_of_thought", "--chain-of-thought"): _EXAMS,
    ("labels", "--labels"): _EXAMS,
    ("shots", "--shots"): ("kmmlu",),
    ("ocr", "--ocr"): ("kmmmu", "konet"),
    ("papers", "--papers"): ("konet",),
}


def find_recipe(name: str) -> Recipe:
    build: Recipe = look_up(RECIPES, name, "bench recipe")

    def recipe(request: BuildRequest) -> BuildResult:
        for (field, option), benches in _ONLY_FOR.items():
            if getattr(request, field) and name not in benches:
                takes = ", ".join(other for (_, other), known in _ONLY_FOR.items() if name in known) or "none"
                raise BadInput(f"{option} is only for {', '.join(benches)}. The options of {name} are: {takes}.")
        return build(request)

    return recipe
