"""A preview or a report in plain sentences, for the terminal and the window alike."""

from hitherto.formats.report import ImportReport, Preview, Tally
from hitherto.read.phrases import counted
from hitherto.times import format_day

REASONS_SHOWN = 8


def describe(result: Preview | ImportReport) -> list[str]:
    lines = _preview(result) if isinstance(result, Preview) else _report(result)
    for name, tally in (
        ("Refused", result.refused),
        ("Unreadable", result.unreadable),
        ("Left out", result.skipped),
    ):
        lines += _reasons(name, tally)
    return lines


def _preview(preview: Preview) -> list[str]:
    read = f", {counted(preview.messages, 'message', 'messages')} of yours" if preview.messages else ""
    days = " to ".join(dict.fromkeys(map(format_day, preview.span or ())))
    lines = [
        f"Source: {', '.join(preview.formats)}{read}.",
        f"{counted(len(preview.new), 'new statement', 'new statements')}{f', dated {days}' if days else ''}.",
    ]
    if preview.known:
        lines.append(f"{preview.known:,} already here.")
    if preview.erased:
        lines.append(
            f"{counted(len(preview.erased), 'memory', 'memories')} in it had since been erased here."
        )
    if preview.erases:
        lines.append(f"It erases {counted(preview.erases, 'memory', 'memories')} here for good.")
    return lines


def _report(report: ImportReport) -> list[str]:
    lines = [
        f"{report.added:,} added, {report.merged:,} merged, {report.replaced:,} replaced, "
        f"{report.refused.count:,} refused, {report.unreadable.count:,} unreadable."
    ]
    notes = [
        (report.cancelled, "Cancelled. Import the same path again to go on from here."),
        (report.pending, f"{counted(report.pending, 'fact waits', 'facts wait')} in the inbox."),
        (report.approved, f"{report.approved:,} from an earlier import approved."),
        (report.known, f"{report.known:,} already here."),
        (
            report.erased,
            f"{counted(report.erased, 'memory', 'memories')} that had since been erased stayed out.",
        ),
        (
            report.restored,
            f"{counted(report.restored, 'erased memory', 'erased memories')} came back under new ids.",
        ),
        (report.erases, f"{report.erases:,} erased here, as in the backup."),
    ]
    return lines + [note for applies, note in notes if applies]


def _reasons(name: str, tally: Tally) -> list[str]:
    reasons = list(tally)
    lines = [
        f"{name} ({each.count:,}): {each.reason}" + (f" [{'; '.join(each.places)}]" if each.places else "")
        for each in reasons[:REASONS_SHOWN]
    ]
    if rest := sum(each.count for each in reasons[REASONS_SHOWN:]):
        lines.append(f"{name} ({rest:,}): for other reasons.")
    return lines
