def command() -> None:
    """List the bundled benchmarks, with their languages, size and licence.

    A size is the number of items that the benchmark's makers give. Nothing is downloaded.
    """
    from kspeech.api.benches import benches

    rows = [("Bench", "Command", "Languages", "Items", "Licence")]
    for each in benches():
        size = " + ".join(f"{count:,}" for count in each.size.values()) or "as built"
        rows.append((each.name, each.command, ", ".join(each.languages), size, ", ".join(each.licences)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
