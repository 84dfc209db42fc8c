"""Check that an installed `everest` serves a game's page, the editor, and all their files.

Usage: python .ci/served.py EVEREST STATIC_FOLDER
"""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener


def fetch(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
        return response.read().decode()


everest, static = sys.argv[1:]
command = everest, "play", "--new", "--web", "--no-browser", "--port", "0"
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        url = server.stdout.readline().split()[-1]
        page = fetch(url)
        named = set(re.findall(r'(?:href|src)="([^"#?]+\.\w+)[?"]', page))
        served = {Path(each).name: fetch(urljoin(url, each)) for each in named}
        editor = fetch(editor_url := urljoin(url, "../../editor/"))
        entry = urljoin(editor_url, re.search(r'src="([^"]+)"', editor)[1])
        scripts = {file: fetch(urljoin(entry, file.name)) for file in Path(static).glob("editor/*")}
    finally:
        server.terminate()

assert 'aria-label="Khumbu' in page
assert "<svg" in served["backdrop.svg"]
for file in Path(static).glob("*.*"):  # The styles are in the pages themselves.
    assert file.read_text("utf-8") in served.get(file.name, page + editor), file.name
assert scripts
assert all(script == file.read_text("utf-8") for file, script in scripts.items())
assert server.returncode == 0
