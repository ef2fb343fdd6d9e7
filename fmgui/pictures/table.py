"""Records in rows and columns: what any list or dict of rows gets, if nothing more telling fits."""

from fmgui.pictures.items.records import Records, all_records
from fmgui.pictures.items.rows import RecordPicture
from fmgui.pictures.parts import SEQUENCES
from fmgui.pictures.picture import Picture
from fmgui.pictures.subject import Subject


def views(subject: Subject) -> dict[str, float]:
    records = _find(subject)
    if not records:
        return {}
    named = sum(bool(field.name) for field in records.fields) > 1
    return {"Table": subject.fit_of(records.argument, 0.6 if named else 0.53)}


def draw(subject: Subject, view: str) -> Picture:
    records = _find(subject)
    assert records
    return RecordPicture(subject, records)


def _find(subject: Subject) -> Records | None:
    """A list of plain values is a sequence, unless they are too long for its cells."""
    return next(
        (
            records
            for records in all_records(subject)
            if not records.plain or any(isinstance(v, (*SEQUENCES, dict)) for v in records.fields[0].values)
        ),
        None,
    )
