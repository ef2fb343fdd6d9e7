"""Does one piece of work for each of many items, on threads, and gives the results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from fmgui.running.cancel import CancelToken

Item = TypeVar("Item")
Result = TypeVar("Result")

# For each thread: finished results that may wait behind a slow one.
_RESULTS_AHEAD = 16


def in_order(
    work: Callable[[Item, CancelToken], Result],
    items: Iterable[Item],
    token: CancelToken | None,
    threads: int,
) -> Generator[Result, None, None]:
    """Yields `work(item, token)` for each item. `items` is read as needed, so memory stays bounded.

    Cancelling `token`, closing the generator or an exception in `work` stops all the rest.
    """
    token = token or CancelToken()
    own = CancelToken(token.urgent)  # closing cancels this one, and not the caller's
    executor = ThreadPoolExecutor(threads, "fmgui-work")
    started: deque[Future[Result]] = deque()

    def next_result() -> Result:
        result = started.popleft().result()
        own.check()
        return result

    token.watch(own.cancel)
    try:
        for item in items:
            own.check()
            started.append(executor.submit(work, item, own))
            while started and (started[0].done() or len(started) > _RESULTS_AHEAD * threads):
                yield next_result()
        while started:
            yield next_result()
    finally:
        token.unwatch(own.cancel)
        own.cancel()
        executor.shutdown(cancel_futures=True)
