from kspeech.cli import options


def command(profile: options.Profile = None) -> None:
    """Show the hardware, the profile, the extras and which models can run."""
    from kspeech.api.doctor import doctor

    found = doctor(profile=profile)
    engines = {"Voice": found.profile.voice, "Recognizer": found.profile.recognizer, "Text": found.profile.text_model}
    extras = {
        extra: f'lacks {_a_few(names)}; in a clone: pip install ".[{extra}]"' if names else "installed"
        for extra, names in found.missing.items()
    }
    sections = {
        "Machine": found.machine,
        f"Profile: {found.profile.name}": {role: f"{each.model} ({each.engine})" for role, each in engines.items()},
        "Extras": extras,
        "Models": found.models,
    }
    for title, facts in sections.items():
        print(title)
        for name, fact in facts.items():
            print(f"  {name:<19} {fact}")


def _a_few(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{len(names)} packages"
