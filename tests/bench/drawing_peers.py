"""Netron and Graphviz's dot."""

import logging
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import netron
from playwright.sync_api import Browser, sync_playwright
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import TimeoutError as BrowserTimeout
from timing import Timing

# Netron reports to a server, and so the browser gets no network.
BROWSER_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
# The nodes are there before they are laid out, but only then does the page leave its welcome screen. A message with any
# button but Cancel means that Netron has given up, which must not pass for being slow.
TELL_THE_OUTCOME = """
const look = setInterval(() => {
  const button = document.querySelector('.alert #message-button, .notification #message-button');
  const refusal = button && button.textContent !== 'Cancel' && document.querySelector('#message-text').textContent;
  if (!refusal && !document.querySelector('body.default #origin .node')) return;
  clearInterval(look);
  console.log('outcome:' + (refusal || ''));
}, 5);
"""


@contextmanager
def running_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)


def netron_time(browser: Browser, model: Path, limit: float) -> Timing:
    """From asking for the page to the graph drawn."""
    logging.basicConfig(level=logging.WARNING)
    host, port = netron.start(str(model), address=("127.0.0.1", 0), browse=False)
    address = f"http://{host}:{port}"
    page = browser.new_page(viewport={"width": 1600, "height": 960})
    try:
        # This answers its one question.
        page.context.add_cookies([{"name": "consent", "value": "1", "url": address}])
        page.goto(f"{address}/favicon.ico")  # The tab's process is then running too.
        page.add_init_script(TELL_THE_OUTCOME)
        start = time.perf_counter()
        with page.expect_console_message(lambda line: line.text.startswith("outcome:"), timeout=limit * 1000) as told:
            page.goto(address, wait_until="commit")
        refusal = told.value.text.removeprefix("outcome:")
        return Timing(time.perf_counter() - start, failure=refusal and f"Netron, {model.parent.name}: {refusal}")
    except BrowserTimeout:
        return Timing(limit, is_unfinished=True)
    except BrowserError as error:
        return Timing(0, failure=f"Netron, {model.parent.name}: {error.message.splitlines()[0]}")
    finally:
        page.close()
        netron.stop()


def dot_time(graph_text: str, limit: float) -> Timing:
    """`graph_text` is from `passlens-cli show`. As in passlens, the boxes have no text and constants have no box."""
    lines = ['digraph { node [shape=box fixedsize=true label="" width=2.3 height=0.6]']
    drawn = set()
    for label, op, operands in re.findall(r"^(\w+) = ([\w.]+)\(([^=)]*)", graph_text, re.MULTILINE):
        if op != "const":
            lines += [label, *(f"{operand} -> {label}" for operand in re.findall(r"\w+", operands) if operand in drawn)]
            drawn.add(label)
    source = "\n".join([*lines, "}"]).encode()
    start = time.perf_counter()
    try:
        subprocess.run(["dot", "-Tplain"], input=source, capture_output=True, timeout=limit, check=True)
        return Timing(time.perf_counter() - start)
    except subprocess.TimeoutExpired:
        return Timing(limit, is_unfinished=True)
    except subprocess.CalledProcessError as error:
        return Timing(0, failure=f"dot: {error}")
