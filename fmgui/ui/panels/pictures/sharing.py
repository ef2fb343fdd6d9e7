"""Commands that take a picture or an input out of the window."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from fmgui.casefiles.literals import arguments_text, as_json
from fmgui.files import FileError, write_file
from fmgui.ui.actions import FIXTURE_MENU, Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.pictures import PictureController
from fmgui.ui.file_dialogs import ask_output
from fmgui.ui.plots.export import FigurePage
from fmgui.ui.plots.view import PictureView
from fmgui.ui.tasks import writing
from fmgui.workflows.outputs import Output

_FILTERS = {".png": "PNG image (*.png)", ".svg": "SVG drawing (*.svg)"}


class PictureSharing:
    """Copies and exports the figure that `view` shows, and its input."""

    def __init__(self, context: Context, pictures: PictureController, view: PictureView) -> None:
        self._context, self._pictures, self._view = context, pictures, view

    def picture_commands(self) -> list[Command]:
        command = partial(Command, "", enabled=lambda: self._pictures.figure is not None)
        return [
            command("Copy the picture", self._copy_picture),
            command("Export as PNG…", partial(self._ask, ".png")),
            command("Export as SVG…", partial(self._ask, ".svg")),
        ]

    def input_commands(self) -> list[Command]:
        def has_input() -> bool:
            return bool(self._pictures.figure and self._pictures.figure.fixture.row.call)

        def has_shapes() -> bool:
            return bool(self._pictures.drawing and self._pictures.drawing.picture.has_wkt)

        copy = partial(Command, FIXTURE_MENU, section=7)
        return [
            copy("Copy the input as Python", partial(self._copy_input, "Python"), "", has_input),
            copy("Copy the input as JSON", partial(self._copy_input, "JSON"), "", has_input),
            copy("Copy the input as WKT", partial(self._copy_input, "WKT"), "", has_shapes),
        ]

    def _page(self) -> FigurePage:
        assert self._pictures.figure
        return FigurePage(self._pictures.figure, self._view.moved)

    def _copy_picture(self) -> None:
        QApplication.clipboard().setImage(self._page().image())
        self._context.state.announce("Copied the picture.")

    def _copy_input(self, form: str) -> None:
        figure = self._pictures.figure
        assert figure and figure.fixture.row.call
        if form == "WKT" and figure.drawing:
            text = figure.drawing.picture.wkt()
        elif form == "JSON":
            text = as_json(figure.fixture.row.call)
        else:
            text = f"{figure.fixture.case.entry}({arguments_text(figure.fixture.row.call)})"
        QApplication.clipboard().setText(text)
        self._context.state.announce(f"Copied the input as {form}.")

    def _ask(self, suffix: str) -> None:
        page = self._page()
        ask_output(
            self._view,
            self._context,
            Output.PICTURE,
            "Export picture",
            page.title.replace(" · ", "-", 1) + suffix,
            _FILTERS[suffix],
            lambda path: self._context.tasks.spawn(self._save(page, suffix, path)),
        )

    async def _save(self, page: FigurePage, suffix: str, path: Path) -> None:
        suffix = path.suffix.lower() if path.suffix.lower() in _FILTERS else suffix
        data = page.svg().encode() if suffix == ".svg" else page.png()
        try:
            await writing(lambda: write_file(path, data))
        except FileError as error:
            self._context.state.report_problem(str(error))
        else:
            self._context.state.announce(f"Saved {path}.")
