"""Digests that say what a stored result or audit is about, and so when it no longer counts."""

from functools import cache
from hashlib import blake2b
from pathlib import Path

import fmgui
from fmgui.model.case import Case, Integrity, sha256_of
from fmgui.model.prose import bare_words
from fmgui.model.values import Value, identity
from fmgui.running import Runner
from fmgui.running.programs import with_variant
from fmgui.running.project.choices import choices_for


def digest(*parts: Value) -> str:
    return sha256_of(identity(list(parts)))[:32]


def program_key(case: Case) -> str:
    """Equal for records that differ only in `N`: in their contract, sources, fixtures and rules."""
    sources = [
        [source.origin.value, with_variant(source, case.variant, 0)] for source in case.sources.values()
    ]
    sources += [[case.project.listing]] if case.project else []
    variants = list(case.all_variants)
    return digest(bare_words(case.contract), sources, variants, case.entry, repr(case.comparison))


def basis_digest(case: Case) -> str:
    """Of all in a case that its verdict depends on, which is more than its content key covers."""
    parts: list[object] = [case.variant, list(case.variants), case.entry, repr(case.comparison)]
    if case.project:
        parts += [case.project.listing, choices_for(case.project.key).python]
    for stage, source in case.sources.items():
        parts += [stage.value, source.program, source.integrity is Integrity.MISMATCH]
        if recording := source.recording:
            parts += [recording.rendered, recording.exit_code, recording.stdout]
            parts += [
                [seen.label, seen.actual, seen.expected, seen.passed] for seen in recording.observations
            ]
    return digest(*parts)


def additions_digest(case: Case) -> str:
    """Of what an audit uses besides the case itself: what the reviewer has added. Empty for nothing."""
    requirements = case.requirements
    parts = [
        case.local_repair and case.local_repair.code,
        requirements.sources,
        sorted(requirements.excluded),
        sorted([*fixture.key[1:], fixture.confirmed] for fixture in case.added_fixtures),
    ]
    return digest(*parts) if any(parts) else ""


@cache
def release_digest() -> str:
    """Of fmgui's own code, which may change while its version number does not."""
    code = blake2b(digest_size=8)
    for path in sorted(Path(fmgui.__file__).parent.rglob("*.py")):
        code.update(path.read_bytes())
    return code.hexdigest()


def run_with(runner: Runner) -> str:
    """What a verdict depends on besides the case, in words."""
    settings = runner.settings
    limits = f"{settings.timeout:g} s, {settings.memory_mib} and {settings.output_mib} MiB"
    return f"fmgui {fmgui.__version__}, Python {runner.python_version()}, {limits}"
