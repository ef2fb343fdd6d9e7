"""Makes a child's job of a project and one version of its module."""

import re

from fmgui.model.project import Project
from fmgui.running.jobs import ChildJob

# Slow to import, so a warm worker may hold them ready. It is not contained, so no case may add to these.
_PRELOADED = ("numpy", "numpy.testing", "shapely", "shapely.geometry", "shapely.ops", "shapely.wkt")


def project_job(name: str, project: Project, text: str, entry: str, turns: int = 1) -> ChildJob:
    """A job that runs in the project's copy, on the interpreter that the user has chosen for it."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    sources = [
        text.encode("utf-8", "replace"),
        *(data for path, data in project.files.items() if path.endswith(".py")),
    ]
    imported = {module for source in sources for module in re.findall(rb"(?:import|from) +([\w.]+)", source)}
    modules = tuple(module for module in _PRELOADED if module.encode() in imported)
    fields = project.module, project.tests, dict(project.files), project.aliases, project.bare_names
    return ChildJob(name, {"text": text, "entry": entry, "project": fields}, modules, turns, project)
