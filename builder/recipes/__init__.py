"""One recipe for each name that `kspeech build --bench` takes."""

from kspeech.builder.recipes.request import Recipe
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


def find_recipe(name: str) -> Recipe:
    recipe: Recipe = look_up(RECIPES, name, "bench recipe")
    return recipe
