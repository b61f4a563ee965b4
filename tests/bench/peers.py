#!/usr/bin/env python3
"""Times passlens beside TensorFlow's converter, TensorFlow Lite and Netron, and prints Markdown tables.

Each CASE is a folder with a model and its inputs.npz. A model.tflite in tflite-NAME or tflite-NAME_int8 goes in a
second table, and is compared with the model.pb in tf-NAME beside it. passlens is timed as a whole process. The peers
are timed inside a process that is warm already, so TensorFlow's import and the browser's start are left out.
Needs tensorflow, netron and playwright from PyPI, and Chromium.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

import netron
import numpy as np
import tensorflow as tf
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

NETRON_PATIENCE = 20  # Seconds.
# Netron asks about cookies, and before it draws a large graph.
ANSWER_PROMPTS = """setInterval(() => {
  const button = document.getElementById('message-button');
  if (button && button.onclick) button.click();
}, 5)"""
MOST_NODES_FOR_PEERS = 20_000


def best_of(count, work):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(count))


def process(*command):
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    return best_of(3, lambda: subprocess.run(command, check=True, capture_output=True, env=environment))


def convert(case, inputs, outputs, target):
    converter = tf.compat.v1.lite.TFLiteConverter.from_frozen_graph(str(case / "model.pb"), list(inputs), outputs)
    target.write_bytes(converter.convert())


def run_keeping_all(model, inputs, kernels=tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES):
    interpreter = tf.lite.Interpreter(
        str(model),
        num_threads=os.cpu_count(),
        experimental_op_resolver_type=kernels,
        experimental_preserve_all_tensors=True,
    )
    interpreter.allocate_tensors()
    for detail in interpreter.get_input_details():
        interpreter.set_tensor(detail["index"], inputs[detail["name"]])
    interpreter.invoke()


def netron_seconds(model):
    """None if it has not drawn the graph in time."""
    host, port = netron.start(str(model), address=("127.0.0.1", 0), browse=False)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.route(lambda url: not url.startswith(f"http://{host}:{port}"), lambda route: route.abort())
        page.add_init_script(ANSWER_PROMPTS)
        start = time.perf_counter()
        try:
            page.goto(f"http://{host}:{port}")
            page.wait_for_selector("body.default #origin .node", state="attached", timeout=NETRON_PATIENCE * 1000)
            return time.perf_counter() - start
        except BrowserError:
            return None
        finally:
            browser.close()
            netron.stop()


def against(ours, theirs):
    return f"{ours:.2f}" if theirs is None else f"{ours:.2f} / {theirs:.2f} = {theirs / ours:.1f}×"


def row(programs, case, scratch):
    cli, model = programs / "passlens-cli", case / "model.pb"
    given = ("--inputs", case / "inputs.npz")
    compiled = process(cli, "compile", model, "-o", scratch / "ours.tflite")
    checked = process(cli, "check", model, *given)
    ran = process(cli, "run", model, *given, "-o", scratch / "outputs.npz")
    drawn = process(programs / "passlens", model, "--screenshot", scratch / "window.png")

    nodes = len(tf.compat.v1.GraphDef.FromString(model.read_bytes()).node)
    converted = kept = shown = None
    if nodes <= MOST_NODES_FOR_PEERS:
        inputs, outputs = dict(np.load(case / "inputs.npz")), list(np.load(scratch / "outputs.npz"))
        converted = best_of(2, lambda: convert(case, inputs, outputs, scratch / "theirs.tflite"))
        kept = best_of(3, lambda: run_keeping_all(scratch / "theirs.tflite", inputs))
        shown = netron_seconds(model)
    cells = [against(compiled, converted), against(checked, converted), against(ran, kept), against(drawn, shown)]
    return f"| {case.name} | {nodes:,} | {' | '.join(cells)} |"


def twin_row(programs, case):
    cli, model = programs / "passlens-cli", case / "model.tflite"
    inputs = dict(np.load(case / "inputs.npz"))
    ran = process(cli, "run", model, "--inputs", case / "inputs.npz")
    exact = best_of(2, lambda: run_keeping_all(model, inputs, tf.lite.experimental.OpResolverType.BUILTIN_REF))
    kept = best_of(3, lambda: run_keeping_all(model, inputs))
    twin = case.with_name(case.name.replace("tflite-", "tf-").removesuffix("_int8"))
    compared = process(cli, "compare", twin / "model.pb", model, "--inputs", twin / "inputs.npz")
    return f"| {case.name} | {against(ran, exact)} | {against(ran, kept)} | {compared:.2f} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder with passlens and passlens-cli")
    parser.add_argument("cases", nargs="+", type=Path, metavar="CASE")
    options = parser.parse_args()
    print("| Model | Nodes | `compile` / converter | `check` / converter | `run` / TFLite | First picture / Netron |")
    print("| --- | --- | --- | --- | --- | --- |")
    finished = [case for case in options.cases if (case / "model.tflite").exists()]
    for case in (case for case in options.cases if case not in finished):
        with tempfile.TemporaryDirectory() as scratch:
            print(row(options.programs, case, Path(scratch)), flush=True)
    print("\n| Model | `run` / reference kernels | `run` / TFLite | `compare` with its GraphDef |")
    print("| --- | --- | --- | --- |")
    for case in finished:
        print(twin_row(options.programs, case), flush=True)


if __name__ == "__main__":
    main()
