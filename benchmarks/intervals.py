"""Coverage and width of the report's 95% intervals, by seeded simulation.

    python -m benchmarks.intervals [--trials 1000]

Each trial draws new speakers and items. The oracle knows how the estimate varies between trials: its width is the
distance between the 2.5th and 97.5th percentiles, or 3.92 standard deviations if that is more.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kspeech.evals.statistics.intervals import Z, estimate
from kspeech.evals.statistics.samples import Floats, Links, Sample, averaged

type Random = np.random.Generator

# Clips per speaker. The first two are as skewed as a small Common Voice release.
FOUR_UNEQUAL = (60, 53, 10, 4)
MANY_UNEQUAL = (110, 85, 60, 45, 30, 25, 20, 15, 12, 10, 8, 6, 5, 5, 3, 3, 2, 1, 1)


@dataclass(frozen=True)
class Scenario:
    group: str
    name: str
    truth: float
    draw: Callable[[Random], list[Sample]]


def rates(random: Random, mean: float, correlation: float, count: int) -> Floats:
    """Each speaker's chance of a right answer."""
    if not correlation or mean in (0, 1):
        return np.full(count, mean)
    if correlation == 1:
        return outcomes(random, np.full(count, mean))
    strength = 1 / correlation - 1
    return random.beta(mean * strength, (1 - mean) * strength, count)


def outcomes(random: Random, chances: Floats) -> Floats:
    return (random.random(len(chances)) < chances).astype(float)


def spoken(random: Random, mean: float, clips: Sequence[int], correlation: float, first: int = 0) -> Sample:
    speakers = np.repeat(np.arange(len(clips)), clips)
    values = outcomes(random, rates(random, mean, correlation, len(clips))[speakers])
    return Sample(values, Links(np.arange(len(speakers)), speakers + first))


def unspoken(random: Random, mean: float, size: int) -> Sample:
    return Sample(outcomes(random, np.full(size, mean)))


def twins(random: Random, lost: float, won: float, size: int) -> Sample:
    return Sample(random.choice([1.0, -1.0, 0.0], size, p=[lost, won, 1 - lost - won]), paired=True)


def gap(english: Sequence[Sample], korean: Sequence[Sample]) -> list[Sample]:
    return averaged(english) + averaged(korean, -1)


def independent() -> Iterator[Scenario]:
    for n in (20, 200):
        for p in (0.02, 0.05, 0.2, 0.5, 0.9, 1.0):
            yield Scenario("Score", f"{n} items, {p:.0%}", p, lambda r, p=p, n=n: [unspoken(r, p, n)])
        for en, ko in ((0.7, 0.5), (0.98, 0.95), (0.05, 0.02), (0.95, 0.1), (1.0, 0.85), (1.0, 1.0)):
            yield Scenario(
                "Unpaired gap",
                f"{n} items, {en:.0%} and {ko:.0%}",
                en - ko,
                lambda r, en=en, ko=ko, n=n: gap([unspoken(r, en, n)], [unspoken(r, ko, n)]),
            )
        for lost, won in ((0.25, 0.1), (0.04, 0.01), (0.12, 0.0), (0.9, 0.01), (0.25, 0.25), (0.0, 0.0)):
            yield Scenario(
                "Paired gap",
                f"{n} twins, {lost:.0%} lost and {won:.0%} won in Korean",
                lost - won,
                lambda r, lost=lost, won=won, n=n: [twins(r, lost, won, n)],
            )


def ratings() -> Iterator[Scenario]:
    scale = np.linspace(0, 1, 5)
    shapes = {
        "middling": ((0.05, 0.15, 0.3, 0.35, 0.15), (0.1, 0.25, 0.35, 0.2, 0.1)),
        "nearly all 5": ((0.01, 0.01, 0.02, 0.06, 0.9), (0.08, 0.02, 0.05, 0.15, 0.7)),
        "4 or 5, rarely 1": ((0.0, 0.0, 0.0, 0.5, 0.5), (0.08, 0.0, 0.0, 0.62, 0.3)),
    }
    for n in (20, 200):
        for name, (en, ko) in shapes.items():

            def draw(random: Random, en: Sequence[float] = en, ko: Sequence[float] = ko, n: int = n) -> list[Sample]:
                quality = random.random(n)
                other = np.where(random.random(n) < 0.5, quality, random.random(n))
                english = scale[np.searchsorted(np.cumsum(en), quality)]
                return [Sample(english - scale[np.searchsorted(np.cumsum(ko), other)], paired=True)]

            yield Scenario("Ratings", f"{n} twins, {name}", scale @ en - scale @ ko, draw)
            yield Scenario(
                "Ratings",
                f"{n} items, {name}",
                scale @ ko,
                lambda r, ko=ko, n=n: [Sample(r.choice(scale, n, p=ko))],
            )


def speakers() -> Iterator[Scenario]:
    designs = {
        "2 speakers, 40 items": (20, 20),
        "4 unequal speakers": FOUR_UNEQUAL,
        "4 speakers, 20 items": (5,) * 4,
        "6 speakers, 120 items": (20,) * 6,
        "19 unequal speakers": MANY_UNEQUAL,
        "40 speakers, 200 items": (5,) * 40,
    }
    for name, clips in designs.items():
        for correlation in (0.0, 0.1, 0.4, 1.0):
            for p in (0.6, 0.95):
                yield Scenario(
                    name,
                    f"score, {p:.0%}, correlation {correlation}",
                    p,
                    lambda r, p=p, c=correlation, clips=clips: [spoken(r, p, clips, c)],
                )
            for en, ko in ((0.7, 0.5), (0.97, 0.9)):
                yield Scenario(
                    name,
                    f"gap, {en:.0%} and {ko:.0%}, correlation {correlation}",
                    en - ko,
                    lambda r, en=en, ko=ko, c=correlation, clips=clips: gap(
                        [spoken(r, en, clips, c)], [spoken(r, ko, clips, c, first=100)]
                    ),
                )

            def paired(random: Random, clips: Sequence[int] = clips, correlation: float = correlation) -> list[Sample]:
                english, korean = spoken(random, 0.8, clips, correlation), spoken(random, 0.6, clips, correlation)
                return [Sample(english.values - korean.values, korean.links, paired=True)]

            yield Scenario(name, f"twins, correlation {correlation}", 0.2, paired)


def shared_by_tasks(random: Random, mean: float, correlation: float, first: int) -> list[Sample]:
    """Three tasks on the same eight speakers, who are as hard in one task as in another."""
    chances, tasks = rates(random, mean, correlation, 8), []
    for size in (20, 20, 60):
        who = random.choice(8, size, p=np.array([6, 5, 2, 2, 2, 1, 1, 1]) / 20)
        tasks.append(Sample(outcomes(random, chances[who]), Links(np.arange(size), who + first)))
    return tasks


def conversations(random: Random, mean: float, correlation: float, people: int, first: int) -> Sample:
    """Each item has one to four speakers, and is as hard as they are on average."""
    chances = rates(random, mean, correlation, people)
    heard = random.random((60, people)).argsort(axis=1) < random.integers(1, 5, (60, 1))
    rows, who = np.nonzero(heard)
    return Sample(outcomes(random, heard @ chances / heard.sum(axis=1)), Links(rows, who + first))


def crossed(random: Random, correlation: float) -> list[Sample]:
    """Six speakers read the same 20 questions; half of the correlation comes from each side."""
    who, what = np.divmod(np.arange(120), 20)
    chances = (rates(random, 0.6, 2 * correlation, 6)[who] + rates(random, 0.6, 2 * correlation, 20)[what]) / 2
    return [Sample(outcomes(random, chances), Links(np.tile(np.arange(120), 2), np.concatenate([who, what + 6])))]


def families() -> Iterator[Scenario]:
    for name, tasks in {
        "3 tasks of 20, 50 and 400 twins": ((0.3, 0.1, 20), (0.1, 0.05, 50), (0.2, 0.1, 400)),
        "5 tasks of 20 twins, near 100%": ((0.04, 0.01, 20),) * 5,
        "2 tasks of 5 and 100 twins": ((0.3, 0.05, 5), (0.2, 0.1, 100)),
    }.items():
        truth = float(np.mean([lost - won for lost, won, _ in tasks]))
        yield Scenario("Family", name, truth, lambda r, tasks=tasks: averaged([twins(r, *task) for task in tasks]))
    for c in (0.0, 0.1, 0.4):
        yield Scenario(
            "Family, speakers shared by tasks",
            f"correlation {c}",
            0.15,
            lambda r, c=c: gap(shared_by_tasks(r, 0.75, c, 0), shared_by_tasks(r, 0.6, c, 100)),
        )
        yield Scenario(
            "4 unequal against 40 speakers",
            f"correlation {c}",
            0.1,
            lambda r, c=c: gap([spoken(r, 0.8, (3,) * 40, c)], [spoken(r, 0.7, FOUR_UNEQUAL, c, first=100)]),
        )
        yield Scenario("Speakers crossed with questions", f"correlation {c}", 0.6, lambda r, c=c: crossed(r, c))
        for people in (6, 23):
            yield Scenario(
                "Several speakers in an item",
                f"{people} people, correlation {c}",
                0.1,
                lambda r, c=c, k=people: gap([conversations(r, 0.6, c, k, 0)], [conversations(r, 0.5, c, k, 100)]),
            )


def scenarios() -> list[Scenario]:
    return [*independent(), *ratings(), *speakers(), *families()]


def simulate(scenario: Scenario, trials: int) -> tuple[float, float, float]:
    """The share of intervals that hold the truth, their mean width and the oracle's, in points."""
    random = np.random.default_rng(list(f"{scenario.group} {scenario.name}".encode()))
    found = [estimate(scenario.draw(random)) for _ in range(trials)]
    values, lows, highs = np.array([(one.value, one.low, one.high) for one in found]).T
    truth = round(100 * scenario.truth, 8)
    oracle = max(2 * Z * values.std(), float(np.ptp(np.percentile(values, [2.5, 97.5]))))
    return float(np.mean((lows <= truth) & (truth <= highs))), float(np.mean(highs - lows)), oracle


def main() -> None:
    parser = argparse.ArgumentParser(description="Coverage and width of the 95% intervals.")
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    groups = defaultdict(list)
    print("| Design | Case | Coverage | Width | Oracle | Ratio |\n|---|---|--:|--:|--:|--:|")
    for scenario in scenarios():
        # Independent items are cheap to simulate, and their coverage lies closest to 95%.
        clustered = any(len(sample.links.rows) for sample in scenario.draw(np.random.default_rng(0)))
        coverage, width, oracle = simulate(scenario, trials if clustered else 3 * trials)
        groups[scenario.group].append((coverage, width / oracle if oracle else np.nan))
        ratio = f"{width / oracle:.2f}" if oracle else "–"
        print(f"| {scenario.group} | {scenario.name} | {coverage:.1%} | {width:.1f} | {oracle:.1f} | {ratio} |")
    print("\n| Design | Cases | Lowest coverage | Median ratio | Highest ratio |\n|---|--:|--:|--:|--:|")
    for group, cases in groups.items():
        coverages, ratios = np.array(cases).T
        print(
            f"| {group} | {len(cases)} | {coverages.min():.1%} | {np.nanmedian(ratios):.2f} | {np.nanmax(ratios):.2f} |"
        )


if __name__ == "__main__":
    main()
