"""What a full collection gives back."""

import sys

import psutil
import pytest

from fmgui.ui.garbage import collect_all


@pytest.mark.skipif(sys.platform != "linux", reason="only glibc's heap is trimmed")
def test_memory_freed_among_live_blocks_goes_back_to_the_system():
    blocks = [b"x" * 20_000 for _ in range(5000)]
    held = psutil.Process().memory_info().rss
    blocks = blocks[49::50]
    collect_all()
    assert psutil.Process().memory_info().rss < held - 50_000_000
