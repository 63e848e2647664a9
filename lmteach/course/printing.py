"""Printing a page to PDF with the Chrome, Chromium or Edge that is on this computer."""

import os
import shutil
import subprocess
from pathlib import Path

from ..errors import LmteachError

SECONDS_PER_PAGE = 600
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
    "--generate-pdf-document-outline",
    "--virtual-time-budget=600000",  # the page's own clock, which runs on until MathJax is done
)


def find_browser(named: str | None = None) -> str:
    """The browser that the user named, here or in CHROMIUM, or else the first that is found."""
    named = named or os.environ.get("CHROMIUM")
    for name in [named] if named else map(os.path.expandvars, BROWSERS):
        if found := shutil.which(name):
            return found
    raise LmteachError(
        f"Handouts are printed by Chrome, Chromium or Edge, and {named or 'none'} "
        f"{'was not' if named else 'was'} found. Install one (on Debian: sudo apt install "
        "chromium; elsewhere, from google.com/chrome), or give its path with --browser."
    )


def print_pdf(page: Path, browser: str) -> bytes:
    """The PDF of an HTML file in a scratch folder, where the browser also keeps its profile."""
    pdf = page.with_suffix(".pdf")
    command = [browser, *FLAGS, f"--user-data-dir={page.parent / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium will not otherwise start as root
    command += [f"--print-to-pdf={pdf}", page.as_uri()]
    try:
        done = subprocess.run(command, capture_output=True, timeout=SECONDS_PER_PAGE)
    except subprocess.TimeoutExpired as error:
        raise LmteachError(
            f"{browser} did not finish printing {pdf.name}. Try another with --browser."
        ) from error
    if not pdf.is_file():
        raise LmteachError(
            f"{browser} did not print {pdf.name}. Name a Chrome, Chromium or Edge with --browser.\n"
            + done.stderr.decode(errors="replace")[-500:]
        )
    return pdf.read_bytes()
